"""Restores, from a line's ink, the faint things that the model skips: spaces, underscores and backquotes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A line of text, from 0 for the background to 1 for a stroke.
Ink = NDArray[np.float32]


class Mark(NamedTuple):
    """A character, the column of its middle, and how sure the model is of it."""

    character: str
    column: float
    confidence: float = 1


class _Bands(NamedTuple):
    """The darkest ink of each column: above the small letters, within them, and at their foot."""

    top: Ink
    body: Ink
    foot: Ink


def filled(marks: list[Mark], ink: Ink, cell: float) -> list[Mark]:
    """`marks`, with what stands between them. `cell` is the width of a character."""
    bands = _Bands(_darkest(ink, 0.1, 0.3), _darkest(ink, 0.3, 0.66), _darkest(ink, 0.66, 0.96))
    marks = _with_underscores(marks, ink, bands, cell)
    marks = _with_backquotes(marks, ink, bands, cell)
    return _with_spaces(marks, bands, cell)


def _with_underscores(marks: list[Mark], ink: Ink, bands: _Bands, cell: float) -> list[Mark]:
    only_foot = (bands.top < 0.3) & (bands.body < 0.3) & (bands.foot > 0.25)
    for start, end in _stretches(only_foot, 0.75 * cell):
        if not _are_underscores(marks, ink, start, end, cell):
            continue
        # The model miscounts underscores, so the bar's length replaces whatever it saw there.
        seen = [mark for mark in marks if start <= mark.column <= end]
        seen += [mark for mark in marks if mark.character == "_" and start - cell / 2 < mark.column < end + cell / 2]
        count = max(1, round((end - start) / cell - 0.05))
        marks = [mark for mark in marks if mark not in seen]
        marks += [Mark("_", start + (index + 0.5) * (end - start) / count) for index in range(count)]
    return marks


def _are_underscores(marks: list[Mark], ink: Ink, start: int, end: int, cell: float) -> bool:
    """Whether low ink is a short bar beside a word, with no letter above it. Any other bar is an underline."""
    if end - start >= 3 * cell:
        return False
    if any(start <= mark.column <= end for mark in marks if mark.character not in "_ "):
        return False
    touches_word = any(start - cell < mark.column < end + cell for mark in marks if mark.character != " ")
    return touches_word and _is_bar(ink[:, start:end])


def _with_backquotes(marks: list[Mark], ink: Ink, bands: _Bands, cell: float) -> list[Mark]:
    for start, end in _stretches(bands.top > 0.35, 0.15 * cell):
        if not _is_backquote(ink, start, end, cell):
            continue
        middle = (start + end) / 2
        nearest = min(abs(mark.column - middle) for mark in marks if mark.character != " ")
        if nearest > 0.7 * cell:
            marks = [mark for mark in marks if abs(mark.column - middle) > 0.3 * cell]
            marks.append(Mark("`", middle))
    return marks


def _with_spaces(marks: list[Mark], bands: _Bands, cell: float) -> list[Mark]:
    marks = sorted(marks, key=lambda mark: mark.column)
    blank = (bands.top < 0.3) & (bands.body < 0.3) & (bands.foot < 0.25)
    for start, end in _stretches(blank, 0.85 * cell):
        middle = (start + end) / 2
        index = sum(mark.column < middle for mark in marks)
        if not 0 < index < len(marks):
            continue
        neighbors = marks[index - 1].character + marks[index].character
        if _is_space(neighbors, (end - start) / cell):
            marks.insert(index, Mark(" ", middle))
    return marks


def _is_space(neighbors: str, cells: float) -> bool:
    """Whether a blank of this width, between these two characters, is a space that the model skipped."""
    if " " in neighbors or any(map(is_chinese, neighbors)):
        return False
    # A narrow character leaves a blank of its own. An underscore leaves none.
    beside_underscore = "_" in neighbors and neighbors.replace("_", "").isalpha()
    return beside_underscore or cells >= 1.05


def _darkest(ink: Ink, start: float, end: float) -> Ink:
    """Each column's darkest pixel between two fractions of the line's height."""
    return np.asarray(ink[round(start * len(ink)) : round(end * len(ink))].max(axis=0))


def is_chinese(character: str) -> bool:
    return "\u4e00" <= character <= "\u9fff"


def _stretches(columns: NDArray[np.bool_], least: float) -> Iterator[tuple[int, int]]:
    """The start and end of each run of true columns that is at least `least` wide."""
    changes = np.flatnonzero(np.diff(columns, prepend=False, append=False)).tolist()
    return ((start, end) for start, end in zip(changes[::2], changes[1::2], strict=True) if end - start >= least)


def _is_bar(ink: Ink) -> bool:
    """Whether one row is inked from end to end, as dots and the tops of the next line's letters are not."""
    return bool(np.percentile(ink, 15, axis=1).max() > 0.22)


def _is_backquote(ink: Ink, start: int, end: int, cell: float) -> bool:
    """Whether high ink is a speck that has nothing below it, and does not hang from the line above."""
    if end - start >= 0.6 * cell:
        return False
    height, side = len(ink), round(0.1 * cell)
    below = ink[round(0.42 * height) : round(0.85 * height), max(0, start - side) : end + side]
    return bool(below.max() < 0.25 and ink[:2, start:end].max() < 0.3)
