# paddle: ocr-3.7.0
"""Looks for the texts at the top of `.json`. The fix goes through `res`."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
page = ocr.predict("invoice.png")[0]
if "--fixed" in sys.argv:
    print(page.json["res"]["rec_texts"])
else:
    print(page.json["rec_texts"])
