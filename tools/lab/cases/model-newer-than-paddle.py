# paddle: 1.8.5
# fixed on: 2.6.2
"""Runs a program that holds an operator of 2.x. The fix is the upgrade."""

import numpy as np
import paddle

if paddle.__version__.startswith("1."):
    static = paddle.fluid
else:
    paddle.enable_static()
    static = paddle.static

block = static.default_main_program().global_block()
x = static.data("x", [2, 2], "float32")
out = block.create_var(name="out", dtype="float32")
block.append_op(type="matmul_v2", inputs={"X": x, "Y": x}, outputs={"Out": out})
print(static.Executor(static.cpu_places(1)[0]).run(feed={"x": np.ones((2, 2), "float32")}, fetch_list=[out]))
