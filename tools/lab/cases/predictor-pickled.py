# paddle: ocr-3.7.0
"""Hands a pipeline to a process pool. The fix builds one in the worker."""

import multiprocessing
import sys

from local_models import LOCAL
from paddleocr import PaddleOCR


def read_with(ocr, path):
    return ocr.predict(path)[0]["rec_texts"]


def read(path):
    return read_with(PaddleOCR(**LOCAL), path)


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        if "--fixed" in sys.argv:
            print(pool.apply(read, ["invoice.png"]))
        else:
            print(pool.apply(read_with, [PaddleOCR(**LOCAL), "invoice.png"]))
