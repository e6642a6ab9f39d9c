# paddle: ocr-3.7.0
"""Passes a Pillow image, which PaddleOCR skips. The fix passes a BGR array."""

import sys

import numpy as np
from local_models import LOCAL
from paddleocr import PaddleOCR
from PIL import Image

ocr = PaddleOCR(**LOCAL)
image = Image.open("invoice.png")
if "--fixed" in sys.argv:
    image = np.array(image.convert("RGB"))[:, :, ::-1]
print(ocr.predict(image)[0]["rec_texts"])
