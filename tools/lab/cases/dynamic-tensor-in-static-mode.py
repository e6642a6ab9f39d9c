# paddle: 3.3.1
"""Creates a layer, and only then switches to static mode. The fix switches first."""

import sys

import paddle

if "--fixed" in sys.argv:
    paddle.enable_static()
layer = paddle.nn.Linear(4, 2)
paddle.enable_static()
print(layer(paddle.static.data("x", [None, 4])))
