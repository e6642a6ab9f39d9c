# paddle: ocr-3.7.0
"""Passes an array with four channels. The fix drops the alpha channel."""

import sys

import cv2
from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
image = cv2.cvtColor(cv2.imread("invoice.png"), cv2.COLOR_BGR2BGRA)
if "--fixed" in sys.argv:
    image = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)
print(ocr.predict(image)[0]["rec_texts"])
