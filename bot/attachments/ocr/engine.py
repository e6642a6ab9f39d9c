"""A picture to the log that it shows. Runs in the OCR process."""

import statistics

from bot.attachments.ocr import layout, markup
from bot.attachments.ocr.corrections import mend
from bot.attachments.ocr.decoding import decode
from bot.attachments.ocr.models import read_runs
from bot.attachments.ocr.output import is_log
from bot.attachments.ocr.transcript import Transcript

# The model's mean confidence in a row's characters. Clean rows get about 0.99.
_SURE, _LEGIBLE = 0.9, 0.7
# A row is exact if the model is this sure of every character.
_EXACT = 0.6
# Widths of a character, in pixels. Narrower ones are now and then, and then often, misread with full confidence.
_SMALL, _SMALLEST = 4.8, 3.8


def read_picture(data: bytes) -> Transcript:
    """The log in the picture, unless the reading is doubtful. Raises InputError."""
    picture = decode(data)
    gray = markup.erase_shapes(picture)
    runs = {run.box: run for run in read_runs(gray)}
    boxes = markup.without_notes(gray, picture.red, list(runs))
    parts = [_transcript([runs[box] for box in pane], gray.shape[1]) for pane in layout.panes(boxes)]
    return Transcript(
        "\n\n".join(part.text for part in parts if part.text),
        tuple(line for part in parts for line in part.unsure_lines),
    )


def _transcript(pane: list[layout.Run], page_width: int) -> Transcript:
    rows = _without_scraps(layout.rows(pane))
    lines = layout.lines(rows)
    text = "\n".join(map(mend, lines))
    if not is_log(text) or _doubtful(rows):
        return Transcript()
    unsure = [row.text for row in rows if not _is_exact(row, page_width)]
    return Transcript(text, tuple(mend(line) for line in lines if any(row in line for row in unsure)))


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
    letters = len(set(run.text))
    if run.confidence < _LEGIBLE:
        return letters <= 5
    return letters <= min(5 if is_low else 1, len(run.text) / 2)


def _is_exact(run: layout.Run, page_width: int) -> bool:
    is_cut_off = run.box.right > page_width - run.cell / 4
    return run.least_confidence >= _EXACT and run.cell >= _SMALL and not is_cut_off


def _doubtful(runs: list[layout.Run]) -> bool:
    unsure = sum(run.box.width for run in runs if run.confidence < _SURE or run.cell < _SMALLEST)
    # One garbled line may be the very error, and leave a lesser one to be taken for it.
    garbled = any(run.confidence < _LEGIBLE and len(run.text) >= 20 for run in runs)
    return garbled or unsure > 0.2 * sum(run.box.width for run in runs)
