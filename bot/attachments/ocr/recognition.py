"""Reads the characters of one line."""

import itertools
import statistics
import string
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from bot.attachments.ocr.decoding import Pixels
from bot.attachments.ocr.detection import cut_out
from bot.attachments.ocr.gaps import Ink, Mark, filled, is_chinese
from bot.attachments.ocr.layout import Box, Run
from bot.attachments.ocr.models import open_model

# The model takes lines 48 px high, and names a character, or none, for every 8 px.
_HEIGHT, _STEP = 48, 8
# Its time grows with the width, and it reads as well when a character is squeezed to this many pixels.
_CELL = 13.5
# A run of zeros needs a step between each two, so its line is read again with more room, as is an unsure one.
_WIDE_CELL, _SURE = 20, 0.96
# A longer line is read in pieces, which bounds the memory. Each sees a little of its neighbours.
_PIECE, _CONTEXT = 1600, 96
# Room above and below the ink.
_PAD = 1.3
# Rows are read two at a time. Each more would cost memory, and take a core from the bot.
_THREADS = 2


class Recognizer:
    """PP-OCR's recognition model, held to the characters that logs are written in."""

    def __init__(self) -> None:
        self._model = open_model("PP-OCRv6_rec_small")
        known = ["", *self._model.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
        # Left to choose among all its scripts, the model reads a smudged e as ē, and c as Cyrillic.
        self._choices = [index for index, character in enumerate(known) if _in_logs(character)]
        self._alphabet = [known[index] for index in self._choices]

    def read(self, picture: Pixels, boxes: list[Box]) -> list[Run]:
        """The text in each of one pane's boxes, where there is any."""
        heights, widths = [box.height for box in boxes], [round(box.width) for box in boxes]
        usual = np.percentile(np.repeat(heights, widths), 70)
        # A long row of text has tall letters. One that is half as high is the carets under a line of code.
        boxes = [box for box in boxes if box.height > 0.6 * usual or box.width < 12 * usual]
        widest = max(boxes, key=lambda box: box.width * box.height)
        sample = widest.between(widest.left, min(widest.right, widest.left + 20 * widest.height))
        cell = self._read(picture, sample, _HEIGHT / (_PAD * widest.height)).cell
        with ThreadPoolExecutor(_THREADS) as pool:
            return [run for run in pool.map(lambda box: self._read_row(picture, box, cell), boxes) if run.text]

    def _read_row(self, picture: Pixels, box: Box, cell: float) -> Run:
        natural = _HEIGHT / (_PAD * box.height)
        run = self._read(picture, box, min(1.2 * natural, max(0.5 * natural, _CELL / cell)))
        is_unsure = 0.8 < run.confidence < _SURE and len(set(run.text)) > 10
        if is_unsure or "000" in run.text:
            return self._read(picture, box, min(1.2 * natural, max(0.75 * natural, _WIDE_CELL / cell)))
        return run

    def _read(self, picture: Pixels, box: Box, zoom: float) -> Run:
        width = max(2, round(box.width * zoom / _STEP)) * _STEP
        ink = _ink(cut_out(picture, replace(box, height=_PAD * box.height), width, _HEIGHT))
        marks = self._marks(ink)
        visible = [mark for mark in marks if mark.character != " "]
        if not visible:
            return Run("", box, 0.6 * box.height, 0)
        zoom = width / box.width
        cell = _cell(marks) or 0.6 * box.height * zoom
        left, right = _ends(ink, visible[0].column, visible[-1].column, cell)
        return Run(
            text="".join(mark.character for mark in filled(marks, ink, cell)).strip(),
            box=box.between(box.left + left / zoom, box.left + right / zoom),
            cell=cell / zoom,
            confidence=statistics.fmean(mark.confidence for mark in visible),
            least_confidence=min(mark.confidence for mark in visible),
        )

    def _marks(self, ink: Ink) -> list[Mark]:
        steps: list[tuple[int, float]] = []
        for left in range(0, ink.shape[1], _PIECE):
            start = max(0, left - _CONTEXT)
            piece = 1 - 2 * ink[:, start : left + _PIECE + _CONTEXT]
            chances = self._model.run(None, {"x": np.broadcast_to(piece, (1, 3, *piece.shape))})[0][0]
            chances = chances[(left - start) // _STEP :][: _PIECE // _STEP].take(self._choices, axis=1)
            steps += zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True)
        marks, step = [], 0
        # Steps in a row that name the same character are one sight of it.
        for choice, group in itertools.groupby(steps, key=lambda pair: pair[0]):
            sights = [chance for _, chance in group]
            if self._alphabet[choice]:
                marks.append(Mark(self._alphabet[choice], (step + len(sights) / 2) * _STEP, max(sights)))
            step += len(sights)
        return marks


def _in_logs(character: str) -> bool:
    return character in string.printable or is_chinese(character) or character in "，。：；！？（）、“”‘’"


def _ink(line: Pixels) -> Ink:
    """The line's pixels, from 0 for the background to 1 for the text, whatever the theme."""
    ink = line - np.median(line)
    low, high = np.percentile(ink, (0.5, 99.5))
    is_light_text = high > -low
    stroke = max(high, 1) if is_light_text else min(low, -1)
    return np.asarray(np.clip(ink / stroke, 0, 1), np.float32)


def _cell(marks: list[Mark]) -> float | None:
    """The width of a Latin character, if there are enough of them to tell."""
    gaps = [
        second.column - first.column
        for first, second in itertools.pairwise(marks)
        if "!" <= first.character <= "~" and "!" <= second.character <= "~"
    ]
    if len(gaps) < 4:
        return None
    limit = statistics.median(gaps) + 1.5 * _STEP
    return statistics.fmean(gap for gap in gaps if gap < limit)


def _ends(ink: Ink, first: float, last: float, cell: float) -> tuple[float, float]:
    """Where the text starts and ends. The model places a character too roughly to tell a space at a row's end."""
    # A scroll bar or a border runs in from the top or the bottom. A neighbouring row reaches only the rim.
    bar = (ink[:8].min(axis=0) > 0.15) | (ink[-8:].min(axis=0) > 0.15)
    columns = np.flatnonzero((ink[4:-2].max(axis=0) > 0.35) & ~bar)
    columns = columns[(columns > first - 2.5 * cell) & (columns < last + 2.5 * cell)]
    return (float(columns[0]), float(columns[-1] + 1)) if len(columns) else (first - cell / 2, last + cell / 2)
