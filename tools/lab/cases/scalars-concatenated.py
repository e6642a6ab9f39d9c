# paddle: 2.6.2 3.3.1
"""Concatenates losses, which have no axis. The fix stacks them."""

import sys

import paddle

losses = [paddle.ones([4]).mean(), paddle.zeros([4]).mean()]
join = paddle.stack if "--fixed" in sys.argv else paddle.concat
join(losses)
