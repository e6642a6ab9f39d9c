# paddle: 2.6.2 3.3.1
"""Marks unlabelled pixels with 255 and does not tell the loss. The fix sets ignore_index."""

import sys

import paddle

labels = paddle.to_tensor([0, 1, 255])
options = {"ignore_index": 255} if "--fixed" in sys.argv else {}
paddle.nn.functional.cross_entropy(paddle.ones([3, 2]), labels, **options)
