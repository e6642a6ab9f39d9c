# paddle: ocr-3.7.0
"""Switches on, for one call, a stage whose model was not loaded. The fix leaves it off."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
stages = {} if "--fixed" in sys.argv else {"use_textline_orientation": True}
print(ocr.predict("invoice.png", **stages)[0]["rec_texts"])
