# paddle: 2.6.2 3.3.1
"""Loads float16 weights into a float32 layer. The fix converts them."""

import sys

import paddle

layer = paddle.nn.Linear(4, 2)
state = {name: value.astype("float16") for name, value in layer.state_dict().items()}
if "--fixed" in sys.argv:
    state = {name: value.astype("float32") for name, value in state.items()}
layer.set_state_dict(state)
