# paddle: 2.6.2 3.3.1
"""Exports a model without describing its input. The fix is input_spec."""

import sys

import paddle

spec = [paddle.static.InputSpec([None, 4], "float32")] if "--fixed" in sys.argv else None
paddle.jit.save(paddle.nn.Linear(4, 2), "model", input_spec=spec)
