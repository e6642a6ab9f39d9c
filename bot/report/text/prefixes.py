"""Find the prefix that a launcher, a log collector or a logger put before each line, by its repetition.

Some lines are known to begin at the left edge, such as a traceback's. What stands before one of them is a prefix if the
line above or below begins in the same way, numbers aside.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.patterns import Scanner, any_of, contains, pattern
from bot.report.text.log_syntax import GLOG

_LONGEST_PREFIX = 200
_MOST_TRIES = 40
_MOST_PREFIXES = 16

_GLOG = rf"\b{GLOG}[\d:.]+ +\d+ \S+\] "
_EDGES = Scanner(
    {
        "header": rf"(?:C\+\+ )?Traceback \(most recent call last\)|Error Message Summary:|{_GLOG}",
        "frame": r" ? ?File \"[^\"]+\", line \d",
        "message": any_of(
            [
                r"\b(?:[a-z_][\w.]*\.)?[A-Z]\w*(?:Error|Exception|NotMet):(?m: |$)|terminate called after",
                r"\b(?:Segmentation fault|Illegal instruction|Bus error|Aborted \(core|Killed(?m:$))",
                r"\bERROR: (?:Could not find|No matching)|\bOMP: Error",
            ]
        ),
    }
)
# Before a message, this is the line's own start: a list's mark, a warning that quotes an error, or a sentence.
_OWN_START = r"^\s*[-*|] |(?i:warn)|\bW\d{4} |\p{Han}|[a-z]+ [a-z]+ [a-z]+ "
_NO_PREFIX = r"^[\s`*'\"]*$|::$"

Shape = tuple[str, ...]


class _Prefix(NamedTuple):
    shape: Shape
    # The spaces after it that are not the line's own indent.
    padding: int


def without_prefixes(lines: Sequence[str]) -> list[tuple[str, bool]]:
    """Each line without the prefix that is repeated in this text, and whether it had one."""
    prefixes = _find_prefixes(lines) if _EDGES.names("\n".join(lines)) else []
    if not prefixes:
        return [(line, False) for line in lines]
    rests = (_stripped(line, prefixes) for line in lines)
    return [(line, False) if rest is None else (rest, True) for line, rest in zip(lines, rests, strict=True)]


def _find_prefixes(lines: Sequence[str]) -> list[_Prefix]:
    prefixes: list[_Prefix] = []
    tries = 0
    for index, line in enumerate(lines):
        if not line or (prefixes and _stripped(line, prefixes) is not None):
            continue
        prefix = _prefix_before_edge(line)
        if prefix is None:
            continue
        if _is_repeated(prefix, lines, index):
            prefixes.append(prefix)
        tries += 1
        if tries == _MOST_TRIES or len(prefixes) == _MOST_PREFIXES:
            break
    return prefixes


def _prefix_before_edge(line: str) -> _Prefix | None:
    if line.lstrip().startswith(('File "', "Traceback (")):
        return None
    head = line[: 2 * _LONGEST_PREFIX]
    edges = _EDGES.names(head)
    if not edges:
        return None
    match = pattern(_EDGES.sources[edges[0]]).search(head)
    if match is None or match.start() > _LONGEST_PREFIX:
        return None
    before = head[: match.start()]
    if contains(_NO_PREFIX, before) or (edges[0] == "message" and contains(_OWN_START, before)):
        return None
    return _Prefix(tuple(shape for shape, _ in _tokens(before)), len(before) - len(before.rstrip()))


def _is_repeated(prefix: _Prefix, lines: Sequence[str], index: int) -> bool:
    neighbors = [*lines[max(0, index - 2) : index], *lines[index + 1 : index + 3]]
    return any(_stripped(line, [prefix]) is not None for line in neighbors)


def _stripped(line: str, prefixes: list[_Prefix]) -> str | None:
    """The rest of a line that begins with one of `prefixes`."""
    for shape, padding in prefixes:
        if end := _end_of(shape, line):
            rest = line[end:]
            return rest[:padding].lstrip() + rest[padding:]
    return None


def _end_of(shape: Shape, line: str) -> int:
    """Where a prefix of this shape ends, or 0 if the line has none."""
    end = 0
    tokens = _tokens(line)
    for wanted in shape:
        found, end = next(tokens, ("", 0))
        if found != wanted:
            return 0
    return end


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    """Each word or mark, and where it ends. All words that hold a digit are alike: times, ranks and ids."""
    end = 0
    for is_word, characters in groupby(text[:_LONGEST_PREFIX], str.isalnum):
        for token in ["".join(characters)] if is_word else characters:
            end += len(token)
            if not token.isspace():
                yield "0" if any(map(str.isdigit, token)) else token, end
