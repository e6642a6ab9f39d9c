# paddle: 3.3.1
"""As in a notebook: the import fails for want of a package, which is installed, and the cell is run again."""

import contextlib
import os
import sys

if "--restarted" not in sys.argv:
    sys.modules["setuptools"] = None
    with contextlib.suppress(ImportError):
        import paddle
    del sys.modules["setuptools"]
    if "--fixed" in sys.argv:
        os.execv(sys.executable, [sys.executable, __file__, "--restarted"])

import paddle

print(paddle.to_tensor([1.0]))
