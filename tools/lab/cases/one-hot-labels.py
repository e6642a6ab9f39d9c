# paddle: 2.6.2 3.3.1
"""Gives cross_entropy one-hot labels. The fix turns them into class numbers."""

import sys

import paddle

labels = paddle.eye(3, dtype="int64")
if "--fixed" in sys.argv:
    labels = labels.argmax(axis=-1)
paddle.nn.functional.cross_entropy(paddle.ones([3, 3]), labels)
