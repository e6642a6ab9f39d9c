"""Finds and reads the text in a picture, with the PaddleOCR models that ship in rapidocr's wheel."""

import math
from importlib.resources import files
from typing import Any

import numpy as np
from PIL import Image, ImageOps
from rapidocr import RapidOCR

from bot.attachments.errors import InputError
from bot.attachments.ocr.decoding import Pixels
from bot.attachments.ocr.layout import Box, Run, cells_of

_SETTINGS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    # A garbled line is kept, since it makes the whole reading doubtful.
    "Global.text_score": 0,
    # For the confidence in each character.
    "Global.return_word_box": True,
    # Lines are found on a reduced copy, and read from the picture itself.
    "Global.use_preprocess_img": False,
    "Global.use_vertical_padding": False,
    "Det.limit_type": "max",
    # Room for a quote or a period at the end of a line.
    "Det.unclip_ratio": 2.0,
    # A batch would pad each line to the longest.
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}
# Of the reduced copy. Finding lines takes about 300 MB for each million.
_SEARCHED_PIXELS = 1_400_000
# In pixels. The model overlooks text that touches the border.
_BORDER = 16
# How much of a box's height the letters take.
_INK_SHARE = 0.75


def read_runs(picture: Pixels) -> list[Run]:
    """The runs of text, in no order."""
    # The model skips spaces in faint text.
    contrasted = np.asarray(ImageOps.autocontrast(Image.fromarray(picture)))
    padded = np.pad(contrasted, _BORDER, constant_values=np.median(contrasted))
    settings = _SETTINGS | {
        # rapidocr downloads any model whose path it is not given.
        "Det.model_path": _model_path("PP-OCRv6_det_small"),
        "Rec.model_path": _model_path("PP-OCRv6_rec_small"),
        "Det.limit_side_len": round(max(padded.shape) * math.sqrt(_SEARCHED_PIXELS / padded.size)),
    }
    found: Any = RapidOCR(params=settings)(padded)
    if not getattr(found, "txts", None):
        return []
    runs = []
    for corners, text, mean, words in zip(found.boxes, found.txts, found.scores, found.word_results, strict=True):
        box, text = _fitted(corners - _BORDER, picture), text.strip()
        least = min(confidence for _, confidence, _ in words)
        runs.append(Run(text, box, box.width / cells_of(text), mean, least))
    return runs


def _model_path(name: str) -> str:
    path = files("rapidocr") / "models" / f"{name}.onnx"
    if not path.is_file():
        raise InputError(f"the installed rapidocr lacks the model {name}: reinstall the ocr extra")
    return str(path)


def _fitted(corners: Any, picture: Pixels) -> Box:
    """The box from the first ink to the last. rapidocr's is too loose to tell a space at the end of a row."""
    top_left, top_right, bottom_right, bottom_left = corners.astype(float)
    (left, start), (right, end) = (top_left + bottom_left) / 2, (top_right + bottom_right) / 2
    height = _INK_SHARE * math.dist(top_left, bottom_left)
    box = Box(left, right, (start + end) / 2, height, (end - start) / max(1, right - left))
    columns = np.arange(max(0, round(left)), min(picture.shape[1], round(right)))
    rows = np.interp(columns, (left, right), (start, end)) + np.arange(-height / 2, height / 2)[:, None]
    line = picture[rows.round().astype(int).clip(0, len(picture) - 1), columns]
    if not line.size:
        return box
    ink = np.abs(line - np.median(line)).max(axis=0)
    inked = columns[ink >= 0.35 * ink.max()]
    return box.between(float(inked[0]), float(inked[-1] + 1))
