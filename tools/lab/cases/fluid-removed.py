# paddle: 2.6.2 3.3.1
"""Imports Layer from paddle.fluid. The fix is the name that the reply gives."""

import sys

if "--fixed" in sys.argv:
    from paddle.nn import Layer
else:
    from paddle.fluid.dygraph import Layer

print(Layer().parameters())
