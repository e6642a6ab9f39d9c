# paddle: 2.6.2 3.3.1
"""Gives 600 tokens to a model with 512 positions. The fix truncates them."""

import sys

import paddle

position_embeddings = paddle.nn.Embedding(512, 4)
tokens = paddle.zeros([600], "int64")
if "--fixed" in sys.argv:
    tokens = tokens[:512]
position_embeddings(paddle.arange(len(tokens)))
