# paddle: 2.6.2 3.3.1
"""Differentiates a distance of 0. The fix adds a little under the root."""

import sys

import paddle

paddle.set_flags({"FLAGS_check_nan_inf": True})
offset = paddle.to_tensor([0.0, 0.0], stop_gradient=False)
squared = (offset * offset).sum()
if "--fixed" in sys.argv:
    squared = squared + 1e-8
paddle.sqrt(squared).backward()
