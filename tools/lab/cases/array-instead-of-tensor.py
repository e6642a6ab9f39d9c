# paddle: 2.6.2 3.3.1
"""Gives a layer a NumPy array. The fix makes a tensor of it."""

import sys

import numpy as np
import paddle

images = np.zeros((1, 3, 8, 8))
if "--fixed" in sys.argv:
    images = paddle.to_tensor(images, dtype="float32")
paddle.nn.Conv2D(3, 8, 3)(images)
