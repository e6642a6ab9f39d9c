# paddle: 2.6.2 3.3.1
"""Asks the CPU package for NCCL. The fix uses Gloo, over the loopback interface."""

import os
import sys

import paddle
import paddle.distributed as dist


def train():
    dist.init_parallel_env()
    total = paddle.ones([1])
    dist.all_reduce(total)
    assert total.item() == 2


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    dist.spawn(train, nprocs=2, backend="gloo" if "--fixed" in sys.argv else "nccl")
