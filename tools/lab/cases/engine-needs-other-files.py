# paddle: ocr-3.7.0
"""Asks for ONNX Runtime with Paddle's model files. The fix drops the engine."""

import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

engine = {} if "--fixed" in sys.argv else {"engine": "onnxruntime"}
print(PaddleOCR(**engine, **LOCAL).predict("invoice.png")[0]["rec_texts"])
