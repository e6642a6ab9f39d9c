# paddle: 2.6.2 3.3.1
"""The script that imports Paddle is itself called paddle.py."""

import subprocess
import sys
from pathlib import Path

script = Path("demo.py" if "--fixed" in sys.argv else "paddle.py")
script.write_text("import paddle\n\nprint(paddle.to_tensor([1.0]))\n")
sys.exit(subprocess.call([sys.executable, script]))
