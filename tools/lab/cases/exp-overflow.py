# paddle: 2.6.2 3.3.1
"""Computes a softmax by hand from large scores. The fix uses Paddle's."""

import sys

import paddle

paddle.set_flags({"FLAGS_check_nan_inf": True})
scores = paddle.to_tensor([100.0, 90.0])
if "--fixed" in sys.argv:
    paddle.nn.functional.softmax(scores)
else:
    weights = paddle.exp(scores) / paddle.exp(scores).sum()
