"""Erases what a reporter drew on a screenshot: frames, arrows, underlines and red notes."""

import statistics

import cv2
import numpy as np
from numpy.typing import NDArray

from bot.attachments.ocr.decoding import Picture, Pixels
from bot.attachments.ocr.layout import Box

# In pixels. No glyph of a log is this high, and none is this wide and flat.
_TALL, _LONG = 64, 48
# A row of pixels crosses a frame's two sides, and many more strokes of a word.
_MOST_CROSSINGS = 3
# In pixels, too.
_THICKEST_LINE, _STRAIGHT = 6, 19
# These bound the time that a noisy picture takes.
_MOST_SHAPES, _MOST_BOXES = 50, 300


def erase_shapes(picture: Picture) -> Pixels:
    """The picture's pixels without colored frames, arrows and lines, which are read as underscores and letters."""
    if not picture.vivid.any():
        return picture.gray
    _, labels, stats, _ = cv2.connectedComponentsWithStats(picture.vivid.view(np.uint8), connectivity=8)
    width, height = stats[1:, cv2.CC_STAT_WIDTH], stats[1:, cv2.CC_STAT_HEIGHT]
    large = 1 + np.flatnonzero((height >= _TALL) | (width >= np.maximum(_LONG, 2 * height)))
    shapes = np.zeros_like(picture.vivid)
    for label in large[:_MOST_SHAPES]:
        left, top, columns, rows = stats[label, :4]
        area = np.s_[top : top + rows, left : left + columns]
        component = labels[area] == label
        if _is_drawn(component):
            shapes[area] |= _without_letters(component)
    return _erased(picture.gray, shapes)


def _without_letters(component: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Of a frame or an underline, only the straight strokes: it may touch letters, as a link's underline does."""
    straight = np.zeros_like(component)
    for shape in ((1, _STRAIGHT), (_STRAIGHT, 1)):
        kernel = np.ones(shape, np.uint8)
        straight |= cv2.morphologyEx(component.view(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=(0,)).view(bool)
    return straight if 2 * straight.sum() > component.sum() else component


def _is_drawn(component: NDArray[np.bool_]) -> bool:
    """Whether a patch of color is a stroke of a pen, and neither a word nor the background of one."""
    crossings = np.diff(component, axis=1, prepend=False, append=False).sum(axis=1) / 2
    if np.median(crossings) > _MOST_CROSSINGS:
        return False
    return len(component) <= _THICKEST_LINE or bool(component.mean() < 0.5)


def without_notes(gray: Pixels, red: NDArray[np.bool_], boxes: list[Box]) -> list[Box]:
    """The boxes without red notes. A log's own red lines stay."""
    if len(boxes) > _MOST_BOXES:
        return boxes
    red_boxes = [box for box in boxes if _red_share(gray, red, box) > 0.7]
    # An IDE prints all of a traceback in red.
    is_red_log = 2 * sum(box.width for box in red_boxes) > sum(box.width for box in boxes)
    notes = [box for box in red_boxes if _is_note(box, boxes, is_red_log)]
    return [box for box in boxes if box not in notes]


def _red_share(gray: Pixels, red: NDArray[np.bool_], box: Box) -> float:
    """How much of the ink in a box is red."""
    if not red[_area(box)].any():
        return 0
    patch = gray[_area(box)]
    contrast = np.abs(patch - np.median(patch))
    ink = contrast >= 0.7 * np.median(contrast[red[_area(box)]])
    return float(red[_area(box)][ink].mean())


def _is_note(red_box: Box, boxes: list[Box], is_red_log: bool) -> bool:
    """Whether red text is in larger type than the log, or stands where the log's own text would not."""
    lines = [box for box in boxes if box is not red_box and box.width > 8 * box.height]
    if not lines:
        return False
    height = statistics.median(box.height for box in lines)
    starts_a_line = red_box.left < min(box.left for box in lines) + height
    if starts_a_line:
        return False
    if red_box.height > 1.4 * height:
        return True
    if is_red_log:
        return False
    is_indented = any(abs(box.left - red_box.left) < 4 * height for box in lines)
    # A logger may print its prefix plain and its message red, on one line and close together.
    beside = (box for box in boxes if abs(box.middle - red_box.middle) < 0.25 * height)
    continues_a_line = any(box.left < red_box.left < box.right + height for box in beside)
    return not is_indented and not continues_a_line


def _area(box: Box) -> tuple[slice, slice]:
    reach = 0.7 * box.height
    top, left = max(0, round(box.middle - reach)), max(0, round(box.left))
    return np.s_[top : round(box.middle + reach), left : round(box.right)]


def _erased(gray: Pixels, marked: NDArray[np.bool_]) -> Pixels:
    """`gray` with the marked pixels, and their blurred rim, in the color of the background around them."""
    if not marked.any():
        return gray
    rim = cv2.dilate(marked.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    around = cv2.dilate(marked.view(np.uint8), np.ones((9, 9), np.uint8)).view(bool) & ~rim
    if not around.any():
        return gray
    return np.where(rim, np.uint8(np.median(gray[around])), gray)
