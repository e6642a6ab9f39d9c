"""RE2 patterns, which take linear time whatever a reporter writes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import Protocol, cast

import re2


class Match(Protocol):
    """The part of RE2's match object that we use; the library ships no types."""

    def __getitem__(self, group: int | str, /) -> str: ...
    def start(self, group: int = 0, /) -> int: ...
    def end(self, group: int = 0, /) -> int: ...
    def groups(self) -> tuple[str | None, ...]: ...
    def groupdict(self) -> dict[str, str | None]: ...


class Pattern(Protocol):
    """The part of RE2's compiled pattern that we use."""

    pattern: str
    groupindex: dict[str, int]
    programsize: int

    def search(self, text: str, /) -> Match | None: ...
    def match(self, text: str, /) -> Match | None: ...
    def fullmatch(self, text: str, /) -> Match | None: ...
    def finditer(self, text: str, /) -> Iterator[Match]: ...
    def split(self, text: str, /) -> list[str]: ...
    def sub(self, replacement: str | Callable[[Match], str], text: str, /) -> str: ...


# RE2 builds a pattern's states as texts need them, and starts afresh when they reach a ceiling. A server runs for
# months, so each pattern has one. Most stay far below it, but a list of Chinese words needs megabytes, and with less
# it is rebuilt every few lines. Rules come in any number, and get less.
_MEMORY = 2 << 20
_MEMORY_OF_A_RULE = 1 << 20
_MOST_MEMORY = 256 << 20
_MOST_IN_ONE_PASS = 20


def _options(memory: int) -> "re2.Options":
    options = re2.Options()
    options.log_errors = False
    options.max_mem = memory
    return options


@cache
def pattern(source: str) -> Pattern:
    """One of the code's own patterns, compiled once and kept for good."""
    return compile_pattern(source, _MEMORY)


def compile_pattern(source: str, memory: int = _MEMORY_OF_A_RULE) -> Pattern:
    """Compile `source`, or raise ValueError with RE2's reason."""
    try:
        return cast(Pattern, re2.compile(source, _options(memory)))
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(f"bad pattern: {reason.decode() if isinstance(reason, bytes) else reason}") from None


def _compiled_set(sources: list[str]) -> "re2.Set":
    # A first guess from the size, since finding out that it was too little costs a compilation.
    memory = max(_MEMORY, 200 * sum(map(len, sources)))
    while True:
        compiled = re2.Set.SearchSet(_options(memory))
        for source in sources:
            compiled.Add(source)
        try:
            compiled.Compile()
            return compiled
        except re2.error:
            if memory > _MOST_MEMORY:
                raise
            memory *= 2


class Scanner:
    """Named patterns. One pass over a line tells which of them are worth running on it."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self._names = list(sources)

    @cached_property
    def _compiled(self) -> "re2.Set | re2.Filter":
        if len(self.sources) <= _MOST_IN_ONE_PASS:
            return _compiled_set(list(self.sources.values()))
        # The states of dozens of patterns multiply. A filter finds the fixed words that each pattern needs, and runs
        # only the patterns that have theirs.
        compiled = re2.Filter()
        for source in self.sources.values():
            compiled.Add(source, _options(_MEMORY))
        compiled.Compile()
        return compiled

    def names(self, text: str) -> list[str]:
        """The names of the patterns that occur in `text`, in the order in which they were given."""
        found = self._compiled.Match(text.encode())
        return [self._names[index] for index in sorted(found)] if found else []


def contains(source: str, text: str) -> bool:
    """Whether a pattern occurs in `text`. It stays compiled for good, so this is for fixed patterns, not for rules."""
    return _alone(source).Match(text.encode()) is not None


@cache
def _alone(source: str) -> "re2.Set":
    """A set of one, which says yes or no in a quarter of the time that a search takes to say where."""
    return _compiled_set([source])


def search(source: str, text: str) -> Match | None:
    """The first match of a fixed pattern that most texts lack."""
    return pattern(source).search(text) if contains(source, text) else None


def split(source: str, text: str) -> list[str]:
    """The pieces of `text` between the matches of a fixed pattern. Its groups play no part."""
    if not contains(source, text):
        return [text]
    # In bytes, since the library takes longer to turn offsets into characters than to find them.
    encoded = text.encode()
    pieces, position = [], 0
    for match in re2.finditer(pattern(source), encoded):
        start, end = match.span()
        if end > start:
            pieces.append(encoded[position:start].decode())
            position = end
    return [*pieces, encoded[position:].decode()]


def replace_all(source: str, text: str, replacement: str = "") -> str:
    """`text` with each match replaced by the literal `replacement`."""
    return replacement.join(split(source, text))


def any_of(sources: Iterable[str]) -> str:
    """One pattern for any of `sources`."""
    return "(?:" + "|".join(f"(?:{source})" for source in sources) + ")"


def encodable(text: str) -> str:
    """`text` with `?` for each lone surrogate, which JSON can carry but RE2 and UTF-8 cannot."""
    return text.encode(errors="replace").decode()
