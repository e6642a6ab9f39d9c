# paddle: 2.6.2 3.3.1
"""Paddle is imported in a new environment that has every package of the lab's but setuptools."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

venv.create(".venv", symlinks=True)
packages = next(Path(".venv").glob("lib/*/site-packages"))
for package in Path(sysconfig.get_path("purelib")).iterdir():
    if "--fixed" in sys.argv or package.name != "setuptools":
        (packages / package.name).symlink_to(package)

Path("demo.py").write_text("import paddle\n")
sys.exit(subprocess.call([".venv/bin/python", "demo.py"]))
