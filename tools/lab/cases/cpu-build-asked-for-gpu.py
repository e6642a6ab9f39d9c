# paddle: 1.8.5 2.6.2 3.3.1
"""Selects a GPU with the CPU package installed. The fix selects the CPU."""

import sys

import paddle

fixed = "--fixed" in sys.argv
if paddle.__version__.startswith("1."):
    place = paddle.fluid.CPUPlace() if fixed else paddle.fluid.CUDAPlace(0)
    paddle.fluid.Executor(place).run(paddle.fluid.default_startup_program())
else:
    paddle.set_device("cpu" if fixed else "gpu")
    print(paddle.ones([2]).sum())
