# paddle: 2.6.2 3.3.1
"""Gives a loss int32 labels, as NumPy 1 makes on Windows. The fix converts them."""

import sys

import numpy as np
import paddle

labels = np.array([0, 2], "int32")
if "--fixed" in sys.argv:
    labels = labels.astype("int64")
paddle.nn.functional.nll_loss(paddle.ones([2, 3]), paddle.to_tensor(labels))
