# paddle: 1.8.5 2.6.2 3.3.1
"""Runs a network whose parameters were never initialised. The fix runs the startup program."""

import sys

import numpy as np
import paddle

if paddle.__version__.startswith("1."):
    static, fc = paddle.fluid, paddle.fluid.layers.fc
else:
    paddle.enable_static()
    static, fc = paddle.static, paddle.static.nn.fc

out = fc(static.data("x", [None, 4], "float32"), 2)
exe = static.Executor(static.cpu_places(1)[0])
if "--fixed" in sys.argv:
    exe.run(static.default_startup_program())
exe.run(feed={"x": np.ones((2, 4), "float32")}, fetch_list=[out])
