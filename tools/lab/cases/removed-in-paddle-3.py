# paddle: 3.3.1
"""Calls to_variable, which 2.6 still had. The fix is to_tensor."""

import sys

import numpy as np
import paddle

convert = paddle.to_tensor if "--fixed" in sys.argv else paddle.base.dygraph.to_variable
print(convert(np.ones(2)))
