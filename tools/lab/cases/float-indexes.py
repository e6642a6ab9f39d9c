# paddle: 2.6.2 3.3.1
"""Looks up an embedding with float ids. The fix converts them."""

import sys

import paddle

ids = paddle.to_tensor([1.0, 3.0])
if "--fixed" in sys.argv:
    ids = ids.astype("int64")
paddle.nn.Embedding(10, 4)(ids)
