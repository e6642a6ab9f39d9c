# paddle: ocr-3.7.0
"""Names the device as PyTorch does. The fix is `gpu`, which falls back to the CPU here."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(device="gpu:0" if "--fixed" in sys.argv else "cuda:0", **LOCAL)
print(ocr.predict("invoice.png")[0]["rec_texts"])
