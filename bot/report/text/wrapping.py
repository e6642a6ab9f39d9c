"""Rejoin the lines that a terminal broke at its right edge, or an editor at a space."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bot.patterns import any_of, contains
from bot.report.text.log_syntax import starts_a_line

_NARROWEST = 40
_WIDEST = 300
_EDITOR_WIDTHS = range(60, 133)
# An editor breaks a word only if it is about this long, as a path is.
_LONG_WORD = 40
# Besides a program's own lines: an indent, a rule, a list, a table, Chinese, a frame of C++, a bracketed tag, a path.
_NEW_LINE = any_of(
    [
        r"^(?:  |\t|---|===|\*\*\*|>>>|##|[+|][-= ]|[-*#$] )",
        r"^(?:\d+\.? {1,3}[A-Za-z_]\S*::|\p{Han}|\[ ?(?:\d|[A-Z]{4})|/\S+: )",
    ]
)
_UNFINISHED = any_of(
    [
        r"^\s+File(?:$| \")|^File \"[^\"]*$| ['\"]$",
        r"\([^()]*$|\[[^\[\]]*$",
        r"Error: .* (?:the|an?|to|of|is|in|for|with|not|but|and|attribute|named)$",
    ]
)
_TABLE_ROW = r"^[-= ]+$|[^\s\d] {5,}\S.* {3,}\S"
_BEFORE_A_SPACE = r"(?:[ (](?:in|at|the|is|of|to|not|and|but|for)|[,`])$"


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
        if _is_gap(block[0]) or (own is None and _width_of(block) > widest.width):
            result += block
        else:
            result += _joined(block, own or widest)
    return result


def _is_gap(line: str) -> bool:
    return not line or line.startswith("```")


def _width_of(block: list[str]) -> int:
    """The length of the longest row, but for a row of one word, which an editor lets run over."""
    return max((len(line) for line in block if " " in line.strip()), default=0)


def _wrap_of(block: list[str]) -> _Wrap | None:
    """How a block was wrapped, if it shows that it was."""
    if len(block) == 1 or _is_gap(block[0]):
        return None
    width = _width_of(block)
    if not _NARROWEST <= width <= _WIDEST:
        return None
    breaks = [(line, following) for line, following in pairwise(block) if _may_be_break(line, following, width)]
    at_edge = [(line, following) for line, following in breaks if _is_at_edge(line, following, width)]
    is_unfinished = any(contains(_UNFINISHED, line) for line, _ in breaks)
    if not (is_unfinished or _breaks_words(at_edge)):
        return None
    # An editor fills one row in five to the last column, and a terminal all of them.
    is_mostly_at_edge = 2 * len(at_edge) > len(breaks)
    if is_mostly_at_edge and (len(at_edge) > 1 or width % 10 == 0):
        return _Wrap(width, at_spaces=False)
    if is_unfinished and width in _EDITOR_WIDTHS:
        return _Wrap(width, at_spaces=True)
    return _Wrap(width, at_spaces=False) if _breaks_words(at_edge) else None


def _is_at_edge(line: str, following: str, width: int) -> bool:
    """Whether a break looks like a terminal's: in the last column, and not where a space is missing."""
    return len(line) == width and (following.startswith(" ") or not contains(_BEFORE_A_SPACE, line))


def _breaks_words(at_edge: list[tuple[str, str]]) -> bool:
    # Tables and progress lines are of one width too, but they all begin alike, and break no word.
    if len({line[:4] for line, _ in at_edge}) < 2:
        return False
    return any(line[-1].isalnum() and following[0].islower() for line, following in at_edge)


def _may_be_break(line: str, following: str, width: int) -> bool:
    """Whether `following` may be the rest of `line`: its first word had no room there, and begins no line itself."""
    first_word = following[:width].partition(" ")[0]
    if len(line) + 1 + len(first_word) <= width:
        return False
    return not (contains(_NEW_LINE, following) or starts_a_line(following) or contains(_TABLE_ROW, line))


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
