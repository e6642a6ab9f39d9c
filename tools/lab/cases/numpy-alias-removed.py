# paddle: 3.3.1
"""Labels are made with a type alias that NumPy has dropped."""

import sys

import numpy as np
import paddle

labels = np.array([0, 2, 1], dtype=int if "--fixed" in sys.argv else np.int)
print(paddle.to_tensor(labels))
