# paddle: 2.6.2 3.3.1
"""Launches on card 0 when only card 2 is visible. The fix names card 2. The launcher opens no card itself."""

import os
import subprocess
import sys
from pathlib import Path

Path("worker.py").write_text("print('started')")
card = "2" if "--fixed" in sys.argv else "0"
launch = [sys.executable, "-m", "paddle.distributed.launch", "--host", "127.0.0.1", "--log_level", "ERROR"]
visible = {**os.environ, "CUDA_VISIBLE_DEVICES": "2"}
sys.exit(subprocess.call([*launch, "--gpus", card, "worker.py"], env=visible))
