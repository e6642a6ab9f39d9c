# paddle: 2.6.2 3.3.1
"""Asks for top-5 accuracy over three classes. The fix lowers k."""

import sys

import paddle

scores, labels = paddle.ones([4, 3]), paddle.zeros([4, 1], "int64")
paddle.metric.accuracy(scores, labels, k=3 if "--fixed" in sys.argv else 5)
