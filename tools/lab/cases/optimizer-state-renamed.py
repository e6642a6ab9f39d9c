# paddle: 2.6.2 3.3.1
"""Resumes with a second copy of the network, whose parameters get new names. The fix resets the names."""

import contextlib
import sys

import paddle


def train(state=None):
    with paddle.utils.unique_name.guard() if "--fixed" in sys.argv else contextlib.nullcontext():
        layer = paddle.nn.Linear(4, 2)
        optimizer = paddle.optimizer.Adam(parameters=layer.parameters())
        if state:
            optimizer.set_state_dict(state)
        layer(paddle.ones([1, 4])).sum().backward()
        optimizer.step()
    return optimizer.state_dict()


train(train())
