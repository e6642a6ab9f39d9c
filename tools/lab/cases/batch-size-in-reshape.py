# paddle: 2.6.2 3.3.1
"""Reshapes a short last batch to the full batch size. The fix lets reshape work it out."""

import sys

import paddle

for batch in paddle.ones([40, 4, 7, 7]).split([32, 8]):
    batch.reshape([-1 if "--fixed" in sys.argv else 32, 196])
