# paddle: 2.6.2 3.3.1
"""Loads a Git LFS pointer in place of the weights. The fix puts the real file there."""

import sys
from pathlib import Path

import paddle

Path("model.pdparams").write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 3512\n")
if "--fixed" in sys.argv:
    paddle.save(paddle.nn.Linear(40, 20).state_dict(), "model.pdparams")
paddle.load("model.pdparams")
