# paddle: 2.6.2 3.3.1
"""Adds a halved and doubled feature map to the original, whose side is odd. The fix pads the input."""

import sys

import paddle
from paddle.nn import functional

image = paddle.ones([1, 8, 23, 23])
if "--fixed" in sys.argv:
    image = functional.pad(image, [0, 9, 0, 9])
coarse = paddle.nn.Conv2D(8, 8, 3, stride=2, padding=1)(image)
merged = functional.interpolate(coarse, scale_factor=2) + image
