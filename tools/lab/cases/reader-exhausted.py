# paddle: 1.8.5
"""Reads a py_reader to its end on two devices with the older executor. The fix is the default executor."""

import os
import sys

import numpy as np
from paddle import fluid

os.environ["CPU_NUM"] = "2"

reader = fluid.layers.py_reader(capacity=4, shapes=[[-1, 4]], dtypes=["float32"], use_double_buffer=False)
reader.decorate_tensor_provider(lambda: ([np.ones((2, 4), "float32")] for _ in range(4)))
loss = fluid.layers.mean(fluid.layers.fc(fluid.layers.scale(fluid.layers.read_file(reader), 2.0), 1))
fluid.optimizer.SGD(0.01).minimize(loss)
fluid.Executor(fluid.CPUPlace()).run(fluid.default_startup_program())

strategy = fluid.ExecutionStrategy()
strategy.num_threads = 4
strategy.use_experimental_executor = "--fixed" in sys.argv
exe = fluid.ParallelExecutor(use_cuda=False, loss_name=loss.name, exec_strategy=strategy)

# The fault is a race at the end of the data, so it gets many chances.
for _ in range(500):
    reader.start()
    try:
        while True:
            exe.run(fetch_list=[loss.name])
    except fluid.core.EOFException:
        reader.reset()
