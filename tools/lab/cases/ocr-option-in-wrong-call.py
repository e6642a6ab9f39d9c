# paddle: ocr-3.7.0
"""Gives `predict` an option of the constructor. The fix moves it there."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

if "--fixed" in sys.argv:
    print(PaddleOCR(device="cpu", **LOCAL).predict("invoice.png"))
else:
    print(PaddleOCR(**LOCAL).predict("invoice.png", device="cpu"))
