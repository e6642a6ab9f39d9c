# paddle: 2.6.2 3.3.1
"""Gives a loss that compares floats integer labels. The fix converts them."""

import sys

import paddle

labels = paddle.to_tensor([0, 1])
if "--fixed" in sys.argv:
    labels = labels.astype("float32")
paddle.nn.functional.binary_cross_entropy(paddle.to_tensor([0.2, 0.7]), labels)
