# paddle: ocr-3.7.0
"""Runs PaddleOCR 2's command line. The fix names the pipeline and uses `-i`."""

import subprocess
import sys

from local_models import LOCAL

options = [word for name, value in LOCAL.items() for word in (f"--{name}", str(value))]
if "--fixed" in sys.argv:
    command = ["paddleocr", "ocr", "-i", "invoice.png", *options]
else:
    command = ["paddleocr", "--image_dir", "invoice.png", "--use_angle_cls", "true"]
sys.exit(subprocess.run(command, check=False).returncode)
