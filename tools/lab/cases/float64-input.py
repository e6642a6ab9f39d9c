# paddle: 2.6.2 3.3.1
"""Gives a float32 layer NumPy's default floats. The fix converts them."""

import sys

import numpy as np
import paddle

features = np.ones((2, 4))
if "--fixed" in sys.argv:
    features = features.astype("float32")
paddle.nn.Linear(4, 2)(paddle.to_tensor(features))
