# paddle: 1.8.5 2.6.2 3.3.1
"""Runs the startup program before the optimizer has added its variables. The fix runs it afterwards."""

import sys

import numpy as np
import paddle

if paddle.__version__.startswith("1."):
    static, fc, mean = paddle.fluid, paddle.fluid.layers.fc, paddle.fluid.layers.mean
    optimizer = paddle.fluid.optimizer.SGD(0.1)
else:
    paddle.enable_static()
    static, fc, mean = paddle.static, paddle.static.nn.fc, paddle.mean
    optimizer = paddle.optimizer.SGD(0.1)
    # One thread, so that the same parameter fails in each run.
    paddle.set_flags({"FLAGS_new_executor_serial_run": True})

loss = mean(fc(static.data("x", [None, 4], "float32"), 2))
exe = static.Executor(static.cpu_places(1)[0])
if "--fixed" in sys.argv:
    optimizer.minimize(loss)
    exe.run(static.default_startup_program())
else:
    exe.run(static.default_startup_program())
    optimizer.minimize(loss)
exe.run(feed={"x": np.ones((2, 4), "float32")}, fetch_list=[loss])
