# paddle: 2.6.2 3.3.1
"""Takes a second derivative through hardswish. The fix uses tanh, which has one."""

import sys

import paddle

points = paddle.to_tensor([0.5, 1.0], stop_gradient=False)
activation = paddle.tanh if "--fixed" in sys.argv else paddle.nn.functional.hardswish
(slope,) = paddle.grad(activation(points), points, create_graph=True)
paddle.grad(slope, points)
