# paddle: 2.6.2 3.3.1
"""Loads a dynamic model after other code has switched to static mode. The fix switches back."""

import sys

import paddle

paddle.jit.save(paddle.nn.Linear(4, 2), "model", [paddle.static.InputSpec([None, 4])])
paddle.enable_static()

if "--fixed" in sys.argv:
    paddle.disable_static()
print(paddle.jit.load("model")(paddle.ones([1, 4])))
