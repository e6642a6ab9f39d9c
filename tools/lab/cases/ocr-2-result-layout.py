# paddle: ocr-3.7.0
"""Reads a result as PaddleOCR 2's nested lists. The fix reads it by key."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
result = ocr.ocr("invoice.png")
if "--fixed" in sys.argv:
    for text, score in zip(result[0]["rec_texts"], result[0]["rec_scores"], strict=True):
        print(text, score)
else:
    for line in result[0]:
        print(line[1][0], line[1][1])
