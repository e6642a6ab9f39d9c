# paddle: ocr-3.7.0
"""Reads a result's field as an attribute. The fix uses the key."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
page = ocr.predict("invoice.png")[0]
if "--fixed" in sys.argv:
    print(page["rec_texts"])
else:
    print(page.rec_texts)
