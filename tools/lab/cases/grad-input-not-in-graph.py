# paddle: 2.6.2 3.3.1
"""Asks for the gradient of an input that records none. The fix turns recording on first."""

import sys

import paddle

points = paddle.ones([2, 4])
if "--fixed" in sys.argv:
    points.stop_gradient = False
paddle.grad(paddle.nn.Linear(4, 1)(points), points)
