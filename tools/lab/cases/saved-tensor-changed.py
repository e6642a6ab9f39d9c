# paddle: 2.6.2 3.3.1
"""Changes a tensor that the backward pass still needs. The fix changes a copy."""

import sys

import paddle

hidden = paddle.to_tensor([1.0, 2.0], stop_gradient=False) * 2
loss = (hidden * hidden).sum()
if "--fixed" in sys.argv:
    hidden = hidden.clone()
hidden[0] = 0.0
loss.backward()
