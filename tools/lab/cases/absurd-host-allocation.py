# paddle: 2.6.2 3.3.1
"""A column minus a row broadcasts to a square matrix."""

import sys

import paddle

# The square is beyond a process's address space, so the request fails at once even where Linux overcommits.
ROWS = 8_000_000
predicted = paddle.ones([ROWS, 1])
target = paddle.ones([ROWS])
if "--fixed" in sys.argv:
    target = target.reshape([ROWS, 1])
print(float((predicted - target).mean()))
