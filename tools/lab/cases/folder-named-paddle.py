# paddle: 3.3.1
"""A package of the project's own, beside the script, is called paddle."""

import subprocess
import sys
from pathlib import Path

helpers = Path("helpers" if "--fixed" in sys.argv else "paddle")
helpers.mkdir()
(helpers / "__init__.py").touch()
Path("demo.py").write_text("from paddle import nn\n\nprint(nn.Linear(2, 2))\n")
sys.exit(subprocess.call([sys.executable, "demo.py"]))
