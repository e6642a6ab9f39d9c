# paddle: 2.6.2 3.3.1
"""Loads a checkpoint for 1000 classes into a network for 10. The fix skips what does not fit."""

import sys

import paddle


def network(classes):
    return paddle.nn.Sequential(paddle.nn.Linear(8, 64), paddle.nn.Linear(64, classes))


paddle.save(network(1000).state_dict(), "pretrained.pdparams")
paddle.Model(network(10)).load("pretrained", skip_mismatch="--fixed" in sys.argv)
