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


# RE2 fills whatever memory it is allowed with cached states, and a server runs for months.
_MEMORY = 1 << 20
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
    return compile_pattern(source)


def compile_pattern(source: str) -> Pattern:
    """Compile `source`, or raise ValueError with RE2's reason."""
    try:
        return cast(Pattern, re2.compile(source, _options(_MEMORY)))
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(f"bad pattern: {reason.decode() if isinstance(reason, bytes) else reason}") from None


class PatternSet:
    """Many patterns, searched for in one pass."""

    def __init__(self, sources: Iterable[str]) -> None:
        sources = list(sources)
        # A first guess from the size, since finding out that it was too little costs a compilation.
        memory = max(_MEMORY // 4, 200 * sum(map(len, sources)))
        while True:
            self._set = re2.Set.SearchSet(_options(memory))
            for source in sources:
                self._set.Add(source)
            try:
                self._set.Compile()
                return
            except re2.error:
                if memory > _MOST_MEMORY:
                    raise
                memory *= 2

    def matching(self, text: str) -> list[int]:
        """The positions, in the set and in no order, of the patterns that occur in `text`."""
        return self._set.Match(text) or []


class PatternFilter:
    """A PatternSet for dozens of loose patterns, whose states together would overflow RE2's cache on varied text.

    One pass finds the fixed words that each pattern needs, and only the patterns that have theirs are run.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        self._filter = re2.Filter()
        for source in sources:
            self._filter.Add(source, _options(_MEMORY))
        self._filter.Compile()

    def matching(self, text: str) -> list[int]:
        return self._filter.Match(text) or []


class Scanner:
    """Named patterns. One pass over a line tells which of them are worth running on it."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self._names = list(sources)

    @cached_property
    def _set(self) -> PatternSet | PatternFilter:
        if len(self.sources) > _MOST_IN_ONE_PASS:
            return PatternFilter(self.sources.values())
        return PatternSet(self.sources.values())

    def names(self, text: str) -> list[str]:
        """The names of the patterns that occur in `text`, in the order in which they were given."""
        return [self._names[index] for index in sorted(self._set.matching(text))]


def contains(source: str, text: str) -> bool:
    """Whether a pattern occurs in `text`. It stays compiled for good, so this is for fixed patterns, not for rules."""
    return bool(_alone(source).matching(text))


@cache
def _alone(source: str) -> PatternSet:
    return PatternSet([source])


def replace_all(source: str, text: str, replacement: str = "") -> str:
    """`text` with each match replaced by the literal `replacement`."""
    return pattern(source).sub(lambda _: replacement, text) if contains(source, text) else text


def any_of(sources: Iterable[str]) -> str:
    """One pattern for any of `sources`."""
    return "(?:" + "|".join(f"(?:{source})" for source in sources) + ")"


def encodable(text: str) -> str:
    """`text` with `?` for each lone surrogate, which JSON can carry but RE2 and UTF-8 cannot."""
    return text.encode(errors="replace").decode()
