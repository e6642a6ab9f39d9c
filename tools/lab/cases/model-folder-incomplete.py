# paddle: ocr-3.7.0
"""Uses a model folder that lacks its weights. The fix puts them back."""

import sys
from pathlib import Path

from local_models import LOCAL
from paddleocr import PaddleOCR

if "--fixed" not in sys.argv:
    Path("models/rec/inference.pdiparams").unlink()
print(PaddleOCR(**LOCAL).predict("invoice.png")[0]["rec_texts"])
