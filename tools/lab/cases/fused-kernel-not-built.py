# paddle: 2.6.2
"""Runs a block with its fused operator on, on a CPU build. The fix turns the option off."""

import sys

import paddle
from paddle.incubate.nn.functional import fused_dropout_add


def residual(x, skip, use_fused):
    return fused_dropout_add(x, skip, 0.1) if use_fused else paddle.nn.functional.dropout(x, 0.1) + skip


print(residual(paddle.ones([2]), paddle.ones([2]), use_fused="--fixed" not in sys.argv))
