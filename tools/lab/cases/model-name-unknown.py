# paddle: ocr-3.7.0
"""Names a model as PaddleOCR 2 did. The fix uses the name in its `inference.yml`."""

import sys

from paddleocr import TextDetection

if "--fixed" in sys.argv:
    model = TextDetection(model_name="PP-OCRv5_mobile_det", model_dir="models/det")
else:
    model = TextDetection(model_name="ch_PP-OCRv4_det")
print(model.predict("invoice.png")[0]["dt_scores"])
