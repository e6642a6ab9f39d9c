# paddle: 2.6.2 3.3.1
"""Assigns into a parameter. The fix does so under no_grad."""

import sys

import paddle

layer = paddle.nn.Linear(4, 2)
if "--fixed" in sys.argv:
    with paddle.no_grad():
        layer.weight[0] = 0.0
else:
    layer.weight[0] = 0.0
