# paddle: 2.6.2 3.3.1
"""Takes the logarithm of a probability of 0. The fix clips it first."""

import sys

import paddle

paddle.set_flags({"FLAGS_check_nan_inf": True})
probabilities = paddle.to_tensor([0.0, 1.0])
if "--fixed" in sys.argv:
    probabilities = paddle.clip(probabilities, min=1e-8)
paddle.log(probabilities)
