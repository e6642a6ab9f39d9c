# paddle: ocr-3.7.0
"""Dumps a result's boxes as JSON. The fix dumps `.json`, and lists."""

import json
import sys

from local_models import LOCAL
from paddleocr import PaddleOCR

ocr = PaddleOCR(**LOCAL)
page = ocr.predict("invoice.png")[0]
if "--fixed" in sys.argv:
    print(json.dumps(page.json), json.dumps(page["rec_boxes"].tolist()))
else:
    print(json.dumps(page["rec_boxes"]))
