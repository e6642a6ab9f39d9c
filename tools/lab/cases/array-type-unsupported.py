# paddle: 2.6.2 3.3.1
"""Makes a tensor of labels that were read as text. The fix converts them to numbers."""

import sys

import numpy as np
import paddle

labels = np.array(["0", "1", "1"])
if "--fixed" in sys.argv:
    labels = labels.astype("int64")
paddle.to_tensor(labels)
