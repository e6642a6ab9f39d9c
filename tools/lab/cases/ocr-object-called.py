# paddle: ocr-3.7.0
"""Calls the pipeline object, as PaddleOCR 2 allowed. The fix calls `predict`."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
result = ocr.predict("invoice.png") if "--fixed" in sys.argv else ocr("invoice.png")
print(result[0]["rec_texts"])
