"""Puts what was found in a picture back into panes, rows and the lines that were printed."""

import itertools
import statistics
from dataclasses import dataclass, replace

from bot.attachments.ocr.corrections import are_two_words, mend
from bot.report.text.log_syntax import starts_a_line

# In heights of the text: about 20 characters, and about seven rows.
_LONG, _NEAR = 12, 9


@dataclass(frozen=True)
class Box:
    """Where a run of text lies, in pixels. `middle` is its height on the page, halfway along."""

    left: float
    right: float
    middle: float
    height: float
    slope: float = 0

    @property
    def width(self) -> float:
        return self.right - self.left

    def between(self, left: float, right: float) -> "Box":
        """A longer or shorter stretch of the same line."""
        shift = (left + right - self.left - self.right) / 2
        return replace(self, left=left, right=right, middle=self.middle + shift * self.slope)


@dataclass(frozen=True)
class Run:
    """Text as it was read. `cell` is the width of one Latin character."""

    text: str
    box: Box
    cell: float
    # The mean over its characters, and the lowest.
    confidence: float
    least_confidence: float = 1


def panes(boxes: list[Box]) -> list[list[Box]]:
    """The blocks of text that stand side by side, from the left, without the file lists and icons beside them."""
    long = _long(boxes)
    if not long:
        return [boxes] if boxes else []
    spans = _spans(long)
    found: list[list[Box]] = [[] for _ in spans]
    for box in boxes:
        overlaps = [min(right, box.right) - max(left, box.left) for left, right in spans]
        # A toolbar may stand beside the log, though another window's text reaches above it.
        margin = min((other.left for other in long if abs(other.middle - box.middle) < _NEAR * other.height), default=0)
        if max(overlaps) > 0 and box.right - box.height > margin:
            found[overlaps.index(max(overlaps))].append(box)
    return [pane for pane in found if pane]


def _spans(long: list[Box]) -> list[tuple[float, float]]:
    """The stretches of the page's width that long lines cover."""
    long = sorted(long, key=lambda box: box.left)
    spans: list[tuple[float, float]] = []
    for index, box in enumerate(long):
        # A box or two far to the right are the ends of lines with wide gaps in them, not a pane.
        if spans and (box.left < spans[-1][1] - box.height or len(long) - index < 3):
            spans[-1] = spans[-1][0], max(spans[-1][1], box.right)
        else:
            spans.append((box.left, box.right))
    return spans


def rows(runs: list[Run]) -> list[Run]:
    """One pane's runs, joined into its rows, top to bottom."""
    slope = _tilt([run.box for run in runs])
    levelled = [replace(run, box=_levelled(run.box, slope)) for run in runs]
    found: list[list[Run]] = []
    for run in sorted(levelled, key=lambda run: run.box.middle):
        if found and _are_level(found[-1][0].box, run.box):
            found[-1].append(run)
        else:
            found.append([run])
    return [_joined(sorted(row, key=lambda run: run.box.left)) for row in found]


def _are_level(first: Box, second: Box) -> bool:
    return abs(first.middle - second.middle) < max(first.height, second.height) / 2


def _joined(row: list[Run]) -> Run:
    widest = max(row, key=lambda run: run.box.width)
    text = row[0].text
    for before, run in itertools.pairwise(row):
        has_gap = run.box.left - before.box.right > 0.7 * widest.cell
        text += f" {run.text}" if has_gap else run.text
    return Run(
        text=text,
        box=widest.box.between(row[0].box.left, row[-1].box.right),
        cell=widest.cell,
        confidence=statistics.fmean([run.confidence for run in row], [len(run.text) for run in row]),
        least_confidence=min(run.least_confidence for run in row),
    )


def cells_of(text: str) -> int:
    """A text's width in a terminal, where a Chinese character takes two cells."""
    return sum(1 if character.isascii() else 2 for character in text)


def _margin(boxes: list[Box], row: Box) -> float:
    """Where the lines near this row start. A tab's title or a status bar may start further left, but does so alone."""
    near = [box for box in boxes if abs(box.middle - row.middle) < _NEAR * box.height] or [row]
    shared = [
        box
        for first, second in itertools.combinations(near, 2)
        if abs(first.left - second.left) < first.height / 2 and second.middle - first.middle < 5 * first.height
        for box in (first, second)
    ]
    leftmost = min(box.left for box in _long(shared) or _long(near) or near)
    # What the long lines share may be an indent.
    return min(box.left for box in _long(near) or near if box.left > leftmost - 3 * box.height)


def _long(boxes: list[Box]) -> list[Box]:
    return [box for box in boxes if box.width > _LONG * box.height]


def _edge(runs: list[Run], margin: float, cell: float) -> float:
    """Where the lines that start at `margin` wrap. A toolbar may be wider, but has long gaps."""
    return max(
        (
            run.box.right
            for run in runs
            if -cell < run.box.left - margin < 9 * cell and len(run.text) > 0.6 * run.box.width / cell
        ),
        default=margin,
    )


def lines(runs: list[Run]) -> list[str]:
    """One pane's rows, top to bottom, as the lines that were printed: indented, and with wrapped ones rejoined."""
    if not runs:
        return []
    cell, pitch = _cell(runs), _pitch(runs)
    boxes = [run.box for run in runs]
    headers = [run.box.left for run in runs if run.text.startswith("Traceback (most")]
    found: list[str] = []
    for index, run in enumerate(runs):
        margin = _outdented(_margin(boxes, run.box), headers, cell)
        if index and run.box.middle - runs[index - 1].box.middle < 1.6 * pitch:
            glue = _glue(runs[index - 1], run, margin, _edge(runs, margin, cell), cell)
            if glue is not None:
                found[-1] += glue + run.text
                continue
        elif index and not found[-1].startswith(" "):  # In a traceback, a gap is a row of marks that went unread.
            found.append("")
        found.append(" " * _indent(run, margin, cell) + run.text)
    return found


def _cell(runs: list[Run]) -> float:
    """The width of a character, going by the longer rows."""
    longest = max(len(run.text) for run in runs)
    return statistics.median_high(run.cell for run in runs if 2 * len(run.text) >= longest)


def _pitch(runs: list[Run]) -> float:
    """The distance from a row to the next, where no blank line is between them."""
    steps = sorted(below.box.middle - above.box.middle for above, below in itertools.pairwise(runs))
    return steps[len(steps) // 3] if steps else 0


def _outdented(margin: float, headers: list[float], cell: float) -> float:
    """The margin of a traceback's header, if it is a little further left: a screenful of frames may all be indented."""
    return min((left for left in headers if margin - 13 * cell < left < margin), default=margin)


def _indent(run: Run, margin: float, cell: float) -> int:
    return max(0, round((run.box.left - margin) / cell))


def _glue(above: Run, below: Run, margin: float, edge: float, cell: float) -> str | None:
    """What joins a row to the one above, or None if the row starts a line."""
    # Nobody works in a narrower window: it is the picture that is cropped.
    if edge - margin <= 50 * cell:
        return None
    indent = _indent(below, margin, cell)
    free_cells = (edge - above.box.right) / cell
    if indent > 1 or free_cells < -1 or starts_a_line(mend(below.text)):
        return None
    if _share_a_prefix(above.text, below.text):
        return None
    # A terminal breaks at its last column, and a space there or in the first is all that shows of one.
    # A Chinese character takes two cells.
    is_latin = (above.text[-1] + below.text[0]).isascii()
    if free_cells < (0.55 if is_latin else 1.55):
        # The widest row always looks full, though it may end short of the last column.
        return " " if indent or are_two_words(above.text, below.text) else ""
    # A page breaks before the first word that does not fit.
    return " " if free_cells < len(below.text.split()[0]) + 1.5 else None


def _share_a_prefix(above: str, below: str) -> bool:
    """Whether both rows start with one logger's prefix, such as `[rank0]:`."""
    prefix = above.partition(" ")[0]
    return prefix.endswith((":", "]", "|")) and below.startswith(prefix)


def _tilt(boxes: list[Box]) -> float:
    widest = max(box.width for box in boxes)
    return statistics.median(box.slope for box in boxes if 2 * box.width >= widest)


def _levelled(box: Box, slope: float) -> Box:
    """Where `box` would lie if the picture were turned level."""
    shift = box.middle * slope
    return Box(box.left + shift, box.right + shift, box.middle - slope * (box.left + box.right) / 2, box.height)
