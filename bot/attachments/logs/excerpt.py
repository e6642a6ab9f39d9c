"""Searches a log of any length for errors, in one pass, and keeps what is worth a close reading."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from bot.attachments.logs.blame import Blame, blame_of
from bot.patterns import Scanner
from bot.report.errors.formats import ERROR_FORMATS, Rank
from bot.report.text.cleanup import MAX_CHARACTERS, MAX_LINES

# A log is kept or dropped a page at a time. All the pages that are kept fit within what a report may have.
_PAGE_CHARACTERS, _PAGE_LINES = 12_000, 500
_END_PAGES, _ERROR_PAGES = 10, 12
_MOST_REMEMBERED_LINES = 20_000

_FORMATS = {name: format for name, format in ERROR_FORMATS.items() if format.rank >= Rank.NOTICE}
_ERRORS = Scanner({name: f"(?m){format.source}" for name, format in _FORMATS.items()})


@dataclass(frozen=True)
class Excerpt:
    """A log, whole if it is short. Of a long one: its start, its end, and the passages around its worst errors."""

    text: str
    truncated: bool
    # Only its first page and its two worst errors, by which it is compared with other logs. Empty if it has no error.
    errors: str

    @cached_property
    def blame(self) -> Blame:
        return blame_of(self.errors)


class _Passage(NamedTuple):
    """A page with an error, and the pages on either side, which may hold its stack. The better one is greater."""

    rank: Rank
    earliness: int
    pages: dict[int, str]


def excerpt_of(texts: Iterable[str]) -> Excerpt:
    """The excerpt of a text that comes in pieces."""
    start: dict[int, str] = {}
    end: deque[tuple[int, str]] = deque(maxlen=_END_PAGES)
    passages: list[_Passage] = []
    seen: set[bytes] = set()
    characters = lines = 0
    is_long = False
    for number, (page, following) in enumerate(pairwise(chain(pages_of(texts), [""]))):
        characters += len(page)
        lines += len(page.splitlines())
        is_long = characters > MAX_CHARACTERS or lines > MAX_LINES
        if not is_long:
            start[number] = page
        if rank := _rank(_new_lines(page, seen)):
            around = dict([*list(end)[-1:], (number, page), (number + 1, following)])
            passages = heapq.nlargest(_ERROR_PAGES, [*passages, _Passage(rank, -number, around)])
        end.append((number, page))

    errors = _joined({0: start[0]}, passages[:2]) if passages else ""
    if not is_long:
        return Excerpt("".join(start.values()), False, errors)
    ends = {number: page for number, page in start.items() if number < _END_PAGES} | dict(end)
    return Excerpt(_joined(ends, passages), True, errors)


def pages_of(texts: Iterable[str]) -> Iterator[str]:
    """The same text in pages, which end where a line does unless it is longer than a page."""
    rest = ""
    for piece in texts:
        text, start = rest + piece, 0
        while len(text) - start > _PAGE_CHARACTERS:
            page = _first_page(text[start : start + _PAGE_CHARACTERS])
            start += len(page)
            yield page
        rest = text[start:]
    if rest:
        yield rest


def _first_page(text: str) -> str:
    lines = text.splitlines(keepends=True)
    # The last line may go on, or be the first half of CR LF.
    return "".join(lines[:-1][:_PAGE_LINES]) or text


def _new_lines(page: str, seen: set[bytes]) -> str:
    """The lines that differ from all before them in more than their numbers. A repeated warning hides no error."""
    by_wording = {line.translate(None, b"0123456789"): line for line in page.encode().splitlines()}
    new = [line for wording, line in by_wording.items() if wording not in seen]
    if len(seen) > _MOST_REMEMBERED_LINES:
        seen.clear()
    seen.update(by_wording)
    return b"\n".join(new).decode()


def _rank(text: str) -> Rank | None:
    """The highest rank that an error in this text may have."""
    if "Traceback (most recent call last)" in text:
        return Rank.RAISED
    # A color code may stand between an exception's class and its colon.
    first, *colored = text.split("\x1b[")
    plain = first + "".join(part.lstrip("0123456789;")[1:] for part in colored)
    return max((_FORMATS[name].rank for name in _ERRORS.names(plain)), default=None)


def _joined(pages: dict[int, str], passages: list[_Passage]) -> str:
    """The pages and the passages in order, with a blank line for each gap."""
    for passage in passages:
        pages = pages | passage.pages
    text = "".join(page if number - 1 in pages else f"\n\n{page}" for number, page in sorted(pages.items()))
    return text.lstrip("\n")
