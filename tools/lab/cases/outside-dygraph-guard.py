# paddle: 1.8.5
"""Makes a dynamic variable in the default mode of 1.x. The fix is the guard."""

import contextlib
import sys

import numpy as np
from paddle import fluid

with fluid.dygraph.guard() if "--fixed" in sys.argv else contextlib.nullcontext():
    print(fluid.dygraph.to_variable(np.ones(2)).numpy())
