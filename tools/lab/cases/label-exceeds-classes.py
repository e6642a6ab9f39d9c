# paddle: 2.6.2 3.3.1
"""Numbers three classes from 1. The fix numbers them from 0."""

import sys

import paddle

labels = paddle.to_tensor([1, 2, 3])
if "--fixed" in sys.argv:
    labels -= 1
paddle.nn.functional.cross_entropy(paddle.ones([3, 3]), labels)
