# paddle: 2.6.2 3.3.1
"""Gives a linear layer fewer features than it was built for. The fix builds it for the real number."""

import sys

import paddle

features = paddle.ones([8, 16, 4, 4]).flatten(1)
layer = paddle.nn.Linear(256 if "--fixed" in sys.argv else 400, 10)
layer(features)
