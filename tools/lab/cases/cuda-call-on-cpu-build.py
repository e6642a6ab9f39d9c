# paddle: 2.6.2 3.3.1
"""Waits for the GPU on the CPU package. The fix does so only in a CUDA build."""

import sys

import paddle

paddle.set_device("cpu")
total = paddle.ones([2]).sum()
if "--fixed" not in sys.argv or paddle.is_compiled_with_cuda():
    paddle.device.cuda.synchronize()
print(total)
