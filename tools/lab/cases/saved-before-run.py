# paddle: 1.8.5
"""Saves a program that has a persistable result and has never run. The fix runs it once."""

import sys

import numpy as np
from paddle import fluid

out = fluid.layers.fc(fluid.data("x", [None, 4], "float32"), 2)
out.persistable = True
exe = fluid.Executor(fluid.CPUPlace())
exe.run(fluid.default_startup_program())
if "--fixed" in sys.argv:
    exe.run(feed={"x": np.ones((2, 4), "float32")}, fetch_list=[out])
fluid.io.save_persistables(exe, "checkpoint")
