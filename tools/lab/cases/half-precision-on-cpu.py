# paddle: 2.6.2 3.3.1
"""Multiplies float16 matrices on the CPU. The fix casts to float32."""

import sys

import paddle

x = paddle.ones([2, 2], "float16")
if "--fixed" in sys.argv:
    x = x.astype("float32")
print(paddle.matmul(x, x))
