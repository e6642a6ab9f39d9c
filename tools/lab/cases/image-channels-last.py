# paddle: 2.6.2 3.3.1
"""Gives a convolution an image as OpenCV reads it. The fix moves the channels first."""

import sys

import numpy as np
import paddle

images = np.zeros((1, 32, 32, 3), "float32")
if "--fixed" in sys.argv:
    images = images.transpose(0, 3, 1, 2)
paddle.nn.Conv2D(3, 8, 3)(paddle.to_tensor(images))
