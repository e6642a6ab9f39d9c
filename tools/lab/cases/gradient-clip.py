# paddle: 1.8.5
"""Clips by global norm on two devices under Reduce. The fix is AllReduce."""

import os
import sys

import numpy as np
from paddle import fluid

os.environ["CPU_NUM"] = "2"

x = fluid.data("x", [None, 4], "float32")
loss = fluid.layers.mean(fluid.layers.fc(fluid.layers.fc(x, 8), 1))
fluid.clip.set_gradient_clip(fluid.clip.GradientClipByGlobalNorm(clip_norm=1.0))
fluid.optimizer.SGD(0.1).minimize(loss)

build = fluid.BuildStrategy()
strategies = fluid.BuildStrategy.ReduceStrategy
build.reduce_strategy = strategies.AllReduce if "--fixed" in sys.argv else strategies.Reduce
program = fluid.CompiledProgram(fluid.default_main_program()).with_data_parallel(loss.name, build)

exe = fluid.Executor(fluid.CPUPlace())
exe.run(fluid.default_startup_program())
exe.run(program, feed={"x": np.ones((8, 4), "float32")}, fetch_list=[loss])
