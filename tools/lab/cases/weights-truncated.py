# paddle: 2.6.2 3.3.1
"""Loads a copy of a checkpoint that was cut short. The fix copies all of it."""

import sys
from pathlib import Path

import paddle

paddle.save(paddle.nn.Linear(40, 20).state_dict(), "source.pdparams")
content = Path("source.pdparams").read_bytes()
Path("model.pdparams").write_bytes(content if "--fixed" in sys.argv else content[:900])
paddle.load("model.pdparams")
