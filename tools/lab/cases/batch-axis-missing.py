# paddle: 2.6.2 3.3.1
"""Gives a convolution one image without a batch axis. The fix adds the axis."""

import sys

import paddle

image = paddle.ones([3, 32, 32])
if "--fixed" in sys.argv:
    image = image.unsqueeze(0)
paddle.nn.Conv2D(3, 8, 3)(image)
