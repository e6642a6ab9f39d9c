# paddle: 2.6.2 3.3.1
"""Compares scores of shape [N, 1] with labels of shape [N]. The fix adds the labels' last axis."""

import sys

import paddle

labels = paddle.ones([4])
if "--fixed" in sys.argv:
    labels = labels.unsqueeze(-1)
paddle.nn.functional.binary_cross_entropy_with_logits(paddle.ones([4, 1]), labels)
