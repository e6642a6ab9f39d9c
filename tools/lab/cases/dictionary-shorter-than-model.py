# paddle: ocr-3.7.0
"""Decodes with a dictionary that is shorter than the model's. The fix keeps the model's own."""

import sys
from pathlib import Path

import yaml
from local_models import LOCAL
from paddleocr import PaddleOCR

config = Path("models/rec/inference.yml")
settings = yaml.safe_load(config.read_text())
if "--fixed" not in sys.argv:
    settings["PostProcess"]["character_dict"] = list("0123456789")
config.write_text(yaml.safe_dump(settings))
print(PaddleOCR(**LOCAL).predict("invoice.png")[0]["rec_texts"])
