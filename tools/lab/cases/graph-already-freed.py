# paddle: 2.6.2 3.3.1
"""Carries a state with its graph into the next step. The fix detaches it."""

import sys

import paddle

cell = paddle.nn.Linear(4, 4)
state = paddle.ones([1, 4])
for _ in range(2):
    state = paddle.tanh(cell(state))
    state.sum().backward()
    if "--fixed" in sys.argv:
        state = state.detach()
