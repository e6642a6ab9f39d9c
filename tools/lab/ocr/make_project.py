"""Fills the current folder with what a PaddleOCR case starts from: two tiny models and a picture.

Runs in the lab's environment. The models read nonsense, but PaddleOCR's own pipeline loads and runs them.
"""

import string
from pathlib import Path

import cv2
import numpy as np
import paddle
import yaml
from paddle.static import InputSpec

CHARACTERS = list(string.ascii_lowercase)
DECODE = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}


class Detector(paddle.nn.Layer):
    """Takes whatever is dark for text."""

    def __init__(self):
        super().__init__()
        darkness = paddle.nn.initializer.Constant(-0.02)
        bias = paddle.nn.initializer.Constant(15.0)
        self.window = paddle.nn.Conv2D(3, 1, (7, 21), padding=(3, 10), weight_attr=darkness, bias_attr=bias)

    def forward(self, x):
        return paddle.nn.functional.sigmoid(self.window(x - 2.4) - 18.0)


class Recognizer(paddle.nn.Layer):
    """Reads the last letter of the dictionary in every column."""

    def __init__(self):
        super().__init__()
        # CTC adds a blank before the dictionary, and PaddleOCR a space after it.
        scores = np.zeros(len(CHARACTERS) + 2, "float32")
        scores[-2] = 10
        weight, bias = paddle.nn.initializer.Constant(0.0), paddle.nn.initializer.Assign(scores)
        self.columns = paddle.nn.Conv2D(3, len(scores), (48, 8), stride=8, weight_attr=weight, bias_attr=bias)

    def forward(self, x):
        return paddle.nn.functional.softmax(self.columns(x).squeeze(2).transpose([0, 2, 1]))


def export(network, height, folder, name, steps, postprocess):
    network.eval()
    paddle.jit.save(network, f"{folder}/inference", [InputSpec([None, 3, height, None], "float32", "x")])
    config = {"Global": {"model_name": name}, "PreProcess": {"transform_ops": steps}, "PostProcess": postprocess}
    Path(folder, "inference.yml").write_text(yaml.safe_dump(config))


normalize = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "scale": "1./255.", "order": "hwc"}
export(
    Detector(),
    None,
    "models/det",
    "PP-OCRv5_mobile_det",
    [DECODE, {"DetResizeForTest": {"resize_long": 960}}, {"NormalizeImage": normalize}, {"ToCHWImage": None}],
    {"name": "DBPostProcess", "thresh": 0.3, "box_thresh": 0.6, "max_candidates": 1000, "unclip_ratio": 1.5},
)
export(
    Recognizer(),
    48,
    "models/rec",
    "PP-OCRv5_mobile_rec",
    [DECODE, {"RecResizeImg": {"image_shape": [3, 48, 320]}}],
    {"name": "CTCLabelDecode", "character_dict": CHARACTERS},
)

page = np.full((128, 384, 3), 255, "uint8")
cv2.putText(page, "INVOICE 2048", (20, 75), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (0, 0, 0), 4)
cv2.imwrite("invoice.png", page)
