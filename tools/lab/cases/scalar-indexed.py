# paddle: 2.6.2 3.3.1
"""Reads a loss as loss[0], as code for Paddle 2.4 does. The fix uses float()."""

import sys

import paddle

loss = paddle.ones([4]).mean()
print(float(loss) if "--fixed" in sys.argv else loss[0])
