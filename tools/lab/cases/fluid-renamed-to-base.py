# paddle: 2.6.2
"""Calls a fluid API under paddle.base. The fix is the name that the reply gives."""

import sys

import paddle

x = paddle.ones([2])
print(paddle.sum(x) if "--fixed" in sys.argv else paddle.base.layers.reduce_sum(x))
