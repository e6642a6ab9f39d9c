"""A picture to the log that it shows. Runs in the OCR process."""

import statistics
from itertools import accumulate

from bot.attachments.ocr import layout, markup
from bot.attachments.ocr.corrections import mend
from bot.attachments.ocr.decoding import Picture, Pixels, decode
from bot.attachments.ocr.detection import Detector
from bot.attachments.ocr.log_syntax import is_log
from bot.attachments.ocr.recognition import Recognizer
from bot.attachments.ocr.transcript import Transcript

# The rows that are read of a long picture. An error is at the end of a log, or above a long stack.
_FIRST_ROWS, _LAST_ROWS = 20, 60
_MAX_PANES = 3
# The model's mean confidence in a row's characters. Clean rows get about 0.99.
_SURE, _LEGIBLE = 0.9, 0.7
# A row is exact if the model is this sure of every character.
_EXACT = 0.6
# Widths of a character, in pixels. Narrower ones are now and then, and then often, misread with full confidence.
_SMALL, _SMALLEST = 4.8, 3.8


class Engine:
    """Finds a picture's lines with one model, and reads them with the other."""

    def __init__(self) -> None:
        self._detector, self._recognizer = Detector(), Recognizer()

    def read(self, data: bytes) -> Transcript:
        """The log in the picture, unless the reading is doubtful. Raises PictureError."""
        picture, boxes = self._find_lines(decode(data))
        panes = layout.panes(boxes)
        largest = sorted(panes, key=lambda pane: -sum(box.width for box in pane))[:_MAX_PANES]
        parts = [self._read_pane(picture, pane) for pane in panes if pane in largest]
        return Transcript(
            "\n\n".join(part.text for part in parts if part.text),
            tuple(line for part in parts for line in part.unsure_lines),
        )

    def _read_pane(self, picture: Pixels, pane: list[layout.Box]) -> Transcript:
        runs = _without_scraps(self._recognizer.read(picture, _start_and_end(layout.rows(pane))))
        lines = layout.lines(runs)
        text = "\n".join(map(mend, lines))
        if not is_log(text) or _doubtful(runs):
            return Transcript()
        unsure = [run.text for run in runs if not _is_exact(run, picture.shape[1])]
        return Transcript(text, tuple(mend(line) for line in lines if any(row in line for row in unsure)))

    def _find_lines(self, picture: Picture) -> tuple[Pixels, list[layout.Box]]:
        """The pixels and the lines of text, without what the reporter added."""
        gray = markup.erase_shapes(picture)
        return markup.erase_notes(gray, picture.red, self._detector.find(gray))


def _start_and_end(rows: list[layout.Box]) -> list[layout.Box]:
    # A row of more than about 100 characters counts as more than one.
    costs = [max(1, row.width / row.height / 60) for row in rows]
    total = sum(costs)
    return [
        row
        for row, cost, spent in zip(rows, costs, accumulate(costs), strict=True)
        if spent <= _FIRST_ROWS or total - spent + cost <= _LAST_ROWS
    ]


def _without_scraps(runs: list[layout.Run]) -> list[layout.Run]:
    """The runs that are text: not rules, carets under code, or rows that the picture's edge cuts through."""
    if not runs:
        return []
    height = statistics.median_high(run.box.height for run in runs)
    return [run for run in runs if not _is_scrap(run, is_low=run.box.height < 0.7 * height, is_first=run is runs[0])]


def _is_scrap(run: layout.Run, *, is_low: bool, is_first: bool) -> bool:
    if not any(map(str.isalnum, run.text)):
        return True
    may_be_cut = is_low or is_first
    if may_be_cut and run.confidence < _SURE:
        return True
    # Carets are read as a few letters, repeated.
    most_letters = 5 if is_low else 1
    return len(set(run.text)) <= min(most_letters, len(run.text) / 2)


def _is_exact(run: layout.Run, page_width: int) -> bool:
    is_cut_off = run.box.right > page_width - run.cell / 4
    return run.least_confidence >= _EXACT and run.cell >= _SMALL and not is_cut_off


def _doubtful(runs: list[layout.Run]) -> bool:
    unsure = sum(run.box.width for run in runs if run.confidence < _SURE or run.cell < _SMALLEST)
    # One garbled line may be the very error, and leave a lesser one to be taken for it.
    garbled = any(run.confidence < _LEGIBLE and len(run.text) >= 20 for run in runs)
    return garbled or unsure > 0.2 * sum(run.box.width for run in runs)
