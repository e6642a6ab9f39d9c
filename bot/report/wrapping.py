"""Rejoin the lines that a terminal broke at its right edge, or an editor at a space."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bot.patterns import any_of, contains

_NARROWEST = 40
_WIDEST = 300
_EDITOR_WIDTHS = range(60, 133)
# An editor breaks a word only if it is about this long, as a path is.
_LONG_WORD = 40
_NEW_LINE = any_of(
    [
        r"^(?:  |\t|[-=*#+|>$]{2}|[-*#$] |\d+\.? {1,3}[A-Za-z_]\S*::|\p{Han}|\[ ?(?:\d|[A-Z]{4})|[IWEF]\d{4} |/\S+: )",
        r"^(?:[\w.]*(?:Error|Exception|Warning|NotMet)\b(?::|$)|Traceback \(|File \"|\(\S+\) \S+@|Aborted|Killed)",
    ]
)
_UNFINISHED = any_of(
    [
        r"^\s*File(?: \"[^\"]*(?:\",?(?: l\w*(?: \d+,?(?: in?)?)?)?)?)?$",
        r"\([^()]*$|\[[^\[\]]*$",
        r"Error: .* (?:the|an?|to|of|is|in|for|with|not|but|and|attribute|named)$",
    ]
)


class _Wrap(NamedTuple):
    width: int
    at_spaces: bool


def unwrap(lines: Sequence[str]) -> list[str]:
    """The lines as they were printed. A block that shows no sign of wrapping itself may share that of another."""
    blocks = [list(block) for _, block in groupby(lines, _is_gap)]
    wraps = [_wrap_of(block) for block in blocks]
    widest = max(filter(None, wraps), default=None)
    if widest is None:
        return list(lines)
    result: list[str] = []
    for block, own in zip(blocks, wraps, strict=True):
        if _is_gap(block[0]) or (own is None and max(map(len, block)) > widest.width):
            result += block
        else:
            result += _joined(block, _likelier(own, widest))
    return result


def _likelier(own: _Wrap | None, widest: _Wrap) -> _Wrap:
    """A block's own wrap if it shows a terminal's edge, which is exact, and else the widest of the text."""
    return own if own and not (own.at_spaces or widest.at_spaces) else widest


def _is_gap(line: str) -> bool:
    return not line or line.startswith("```")


def _wrap_of(block: list[str]) -> _Wrap | None:
    """How a block was wrapped, if it shows that it was."""
    width = max(map(len, block))
    if _is_gap(block[0]) or not _NARROWEST <= width <= _WIDEST:
        return None
    breaks = [(line, following) for line, following in pairwise(block) if _may_be_break(line, following, width)]
    unfinished = [line for line, _ in breaks if contains(_UNFINISHED, line)]
    may_be_editor = bool(unfinished) and width in _EDITOR_WIDTHS
    if may_be_editor and min(map(len, unfinished)) < width - 1:
        return _Wrap(width, at_spaces=True)
    if _shows_an_edge([pair for pair in breaks if len(pair[0]) == width], bool(unfinished)):
        return _Wrap(width, at_spaces=False)
    # A single break fits both. Terminals are of round widths.
    return _Wrap(width, at_spaces=width % 10 != 0) if may_be_editor else None


def _shows_an_edge(full_rows: list[tuple[str, str]], is_unfinished: bool) -> bool:
    """Whether the rows of full width, each with the next, were broken there."""
    # Tables and progress lines are of one width too, but they all begin alike, and break no word.
    if len({line[:4] for line, _ in full_rows}) < 2:
        return False
    return is_unfinished or any(line[-1].isalnum() and following[0].islower() for line, following in full_rows)


def _may_be_break(line: str, following: str, width: int) -> bool:
    """Whether `following` may be the rest of `line`: its first word had no room there, and begins no line itself."""
    first_word = following[:width].partition(" ")[0]
    return len(line) + 1 + len(first_word) > width and not contains(_NEW_LINE, following)


def _joined(block: list[str], wrap: _Wrap) -> Iterator[str]:
    pieces = [block[0]]
    for line, following in pairwise(block):
        joint = _joint(line, following, wrap)
        if joint is None:
            yield "".join(pieces)
            pieces = [following]
        else:
            pieces += [joint, following]
    yield "".join(pieces)


def _joint(line: str, following: str, wrap: _Wrap) -> str | None:
    """What stood between two rows of one line, or None if they are two lines."""
    if not _may_be_break(line, following, wrap.width):
        return None
    if wrap.at_spaces:
        split_word = line.rpartition(" ")[2] + following.partition(" ")[0]
        return "" if len(line) == wrap.width and len(split_word) >= _LONG_WORD else " "
    if len(line) == wrap.width:
        return ""
    # Copying drops a space at the end of a row.
    return " " if len(line) == wrap.width - 1 else None
