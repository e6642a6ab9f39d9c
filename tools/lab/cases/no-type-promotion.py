# paddle: 3.3.1
"""Multiplies floats by an integer mask, which 2.6 allowed. The fix converts the mask."""

import sys

import paddle

loss, mask = paddle.ones([4]), paddle.to_tensor([1, 1, 0, 0])
if "--fixed" in sys.argv:
    mask = mask.astype(loss.dtype)
masked = loss * mask
