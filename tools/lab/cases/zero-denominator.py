# paddle: 2.6.2 3.3.1
"""Averages over a mask that selects nothing. The fix keeps the count above 0."""

import sys

import paddle

paddle.set_flags({"FLAGS_check_nan_inf": True})
loss, mask = paddle.ones([4]), paddle.zeros([4])
count = mask.sum()
if "--fixed" in sys.argv:
    count = paddle.clip(count, min=1e-8)
mean = (loss * mask).sum() / count
