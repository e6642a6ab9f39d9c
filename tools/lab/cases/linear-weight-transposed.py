# paddle: 2.6.2 3.3.1
"""Sets a linear layer's weight in PyTorch's layout. The fix transposes it."""

import sys

import numpy as np
import paddle

weight = np.ones((10, 64), "float32")
if "--fixed" in sys.argv:
    weight = weight.T
paddle.nn.Linear(64, 10).weight.set_value(weight)
