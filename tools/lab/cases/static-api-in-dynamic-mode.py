# paddle: 2.6.2 3.3.1
"""Declares a static input in the default mode. The fix is enable_static."""

import sys

import paddle

if "--fixed" in sys.argv:
    paddle.enable_static()
print(paddle.static.data("x", [None, 4]))
