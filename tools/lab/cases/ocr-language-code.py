# paddle: ocr-3.7.0
"""Asks for Chinese as `zh`. The fix is `ch`, whose models it puts in the cache."""

import shutil
import sys
from pathlib import Path

from local_models import NO_EXTRAS
from paddleocr import PaddleOCR

cache = Path.home() / ".paddlex" / "official_models"
for kind in ("det", "rec"):
    name = f"PP-OCRv5_server_{kind}"
    config = shutil.copytree(Path("models", kind), cache / name) / "inference.yml"
    config.write_text(config.read_text().replace("mobile", "server"))
ocr = PaddleOCR(lang="ch" if "--fixed" in sys.argv else "zh", ocr_version="PP-OCRv5", **NO_EXTRAS)
print(ocr.predict("invoice.png")[0]["rec_texts"])
