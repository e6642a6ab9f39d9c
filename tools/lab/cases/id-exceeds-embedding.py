# paddle: 2.6.2 3.3.1
"""Looks up an id that the table has no row for. The fix sizes the table by the largest id."""

import sys

import paddle

ids = paddle.to_tensor([3, 120])
rows = int(ids.max()) + 1 if "--fixed" in sys.argv else 100
paddle.nn.Embedding(rows, 4)(ids)
