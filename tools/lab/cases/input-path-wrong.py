# paddle: ocr-3.7.0
"""Names a picture that is not in the working folder. The fix gives its absolute path."""

import os
import sys
from pathlib import Path

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
picture = Path("invoice.png").resolve()
os.chdir("models")
path = str(picture) if "--fixed" in sys.argv else picture.name
print(ocr.predict(path)[0]["rec_texts"])
