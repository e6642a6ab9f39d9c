# paddle: ocr-3.7.0
"""Passes a web page that was saved under a picture's name. The fix passes the picture."""

import shutil
import sys
from pathlib import Path

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
Path("scan.png").write_text("<html>Sign in</html>")
if "--fixed" in sys.argv:
    shutil.copy("invoice.png", "scan.png")
print(ocr.predict("scan.png")[0]["rec_texts"])
