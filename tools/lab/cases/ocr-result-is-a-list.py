# paddle: ocr-3.7.0
"""Calls a page's method on the list of pages. The fix loops over the list."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
result = ocr.predict("invoice.png")
if "--fixed" in sys.argv:
    for page in result:
        page.save_to_json("output")
else:
    result.save_to_json("output")
