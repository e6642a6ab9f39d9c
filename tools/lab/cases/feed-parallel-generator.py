# paddle: 1.8.5
"""Passes feed_parallel's generator as the feed. The fix makes a list of it."""

import os
import sys

import numpy as np
from paddle import fluid

os.environ["CPU_NUM"] = "2"

x = fluid.data("x", [None, 4], "float32")
loss = fluid.layers.mean(fluid.layers.fc(x, 1))
exe = fluid.Executor(fluid.CPUPlace())
exe.run(fluid.default_startup_program())
program = fluid.CompiledProgram(fluid.default_main_program()).with_data_parallel(loss_name=None)

feeder = fluid.DataFeeder([x], fluid.CPUPlace())
batches = [[(np.ones(4, "float32"),)]] * 2
if "--fixed" in sys.argv:
    exe.run(program, feed=list(feeder.feed_parallel(batches, 2)), fetch_list=[loss])
else:
    exe.run(program, feed=feeder.feed_parallel(batches, 2), fetch_list=[loss])
