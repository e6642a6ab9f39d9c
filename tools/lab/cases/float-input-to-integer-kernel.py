# paddle: 3.3.1
"""Inverts a mask of floats. The fix casts to bool."""

import sys

import paddle

mask = paddle.to_tensor([1.0, 0.0])
if "--fixed" in sys.argv:
    mask = mask.astype("bool")
print(~mask)
