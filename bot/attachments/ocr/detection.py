"""Finds the lines of text in a picture."""

import math
import statistics

import cv2
import numpy as np

from bot.attachments.ocr.decoding import Pixels
from bot.attachments.ocr.layout import Box
from bot.attachments.ocr.models import open_model

# Finding a line takes far fewer pixels than reading it: the model finds text that is 8 px high.
_SCALE, _WIDTH, _AREA = 0.7, 2600, 3_000_000
# Lower text, in pixels, is looked for again on a larger copy.
_SMALL_PRINT, _SMALL_PRINT_SCALE = 10, 1.3
# The model's memory grows with its input, so it sees a band at a time.
_BAND_AREA, _OVERLAP = 300_000, 32
_MAX_BOXES = 2000


class Detector:
    """PP-OCR's detection model, which draws a stroke along the middle of each line."""

    def __init__(self) -> None:
        self._model = open_model("PP-OCRv6_det_small")

    def find(self, picture: Pixels) -> list[Box]:
        """The runs of text, in no order."""
        largest_scale = min(_WIDTH / picture.shape[1], math.sqrt(_AREA / picture.size))
        boxes = self._find_at(picture, min(_SCALE, largest_scale))
        if largest_scale > 1 and _is_small_print(boxes):
            return self._find_at(picture, min(_SMALL_PRINT_SCALE, largest_scale))
        return boxes

    def _find_at(self, picture: Pixels, scale: float) -> list[Box]:
        if min(picture.shape) * scale < 4:
            return []
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=method)
        strokes = self._strokes(np.asarray(small, np.uint8))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(strokes, connectivity=4)
        boxes = []
        for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_WIDTH])[:_MAX_BOXES]:
            left, top, width, height, area = map(int, stats[label])
            if width < max(5, height) or area < 2 * width:
                continue
            ys, xs = np.nonzero(labels[top : top + height, left : left + width] == label)
            # A photograph's lines are tilted. A short stroke is too blunt to tell.
            slope = float(np.polyfit(xs, ys, 1)[0]) if width > 8 * area / width else 0.0
            slope *= abs(slope) * width > 2
            middle = top + float(ys.mean()) + 0.5
            stroke = Box(left / scale, (left + width) / scale, middle / scale, area / width / scale, slope)
            boxes.append(_fitted(stroke, picture))
        return boxes

    def _strokes(self, picture: Pixels) -> Pixels:
        height, width = picture.shape
        # The model takes multiples of 32, and overlooks text that touches the border.
        padded = np.pad(picture, ((8, 8 + -(height + 16) % 32), (8, 8 + -(width + 16) % 32)), "median")
        step = max(64, _BAND_AREA // padded.shape[1] // 32 * 32)
        bands = []
        for top in range(0, len(padded), step):
            start = max(0, top - _OVERLAP)
            band = padded[start : top + step + _OVERLAP].astype(np.float32) / 127.5 - 1
            chances = np.zeros_like(band)
            if np.ptp(band) > 0.1:
                chances = self._model.run(None, {"x": np.broadcast_to(band, (1, 3, *band.shape))})[0][0, 0]
            bands.append(chances[top - start :][:step] > 0.4)
        return np.vstack(bands)[8 : 8 + height, 8 : 8 + width].astype(np.uint8)


def _is_small_print(boxes: list[Box]) -> bool:
    return not boxes or statistics.median(box.height for box in boxes) < _SMALL_PRINT


def cut_out(picture: Pixels, box: Box, width: int, height: int) -> Pixels:
    """What `box` covers, levelled and scaled to `width` by `height`."""
    columns, rows = max(1, round(box.width)), max(1, round(box.height))
    top = round(box.middle - rows / 2 - box.slope * columns / 2)
    shear = np.array([[1, 0, round(box.left)], [box.slope, 1, top]], np.float32)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    inside = picture[max(0, top) : max(0, top) + rows, max(0, round(box.left)) : max(0, round(box.right))]
    background = float(np.median(inside)) if inside.size else 0
    level = cv2.warpAffine(picture, shear, (columns, rows), flags=flags, borderValue=(background,))
    method = cv2.INTER_AREA if rows > height else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(level, (width, height), interpolation=method), np.uint8)


def _fitted(stroke: Box, picture: Pixels) -> Box:
    """The box around the ink that `stroke` runs through. The stroke's own thickness says little about the text's."""
    reach = max(4, round(stroke.height * 2))
    around = Box(stroke.left, stroke.right, round(stroke.middle), 2 * reach, stroke.slope)
    strip = cut_out(picture, around, max(2, round(around.width)), 2 * reach).astype(np.float32)
    # Squared, so that JPEG's faint ripples count for little.
    ink = (np.diff(strip, axis=1) ** 2).sum(axis=1)
    blank = 0.03 * ink[reach // 2 : reach + reach // 2].max()

    def extent(outwards: Pixels) -> int:
        """How far the ink goes: to the first blank row or, where lines touch, to the emptiest."""
        core = reach // 4
        return core + int(np.maximum(outwards[core:], blank).argmin())

    above, below = extent(ink[:reach][::-1]), extent(ink[reach:])
    height = above + below
    middle = around.middle + (below - above) / 2
    return Box(stroke.left - 0.8 * height, stroke.right + 0.8 * height, middle, height, stroke.slope)
