# paddle: ocr-3.7.0
"""Passes a grayscale array. The fix gives it three channels."""

import sys

import cv2
from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
image = cv2.imread("invoice.png", cv2.IMREAD_GRAYSCALE)
if "--fixed" in sys.argv:
    image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
print(ocr.predict(image)[0]["rec_texts"])
