"""The formats of an error's first line, from `errors.toml`, and how much each says about the cause."""

from enum import IntEnum
from typing import Annotated

import rtoml
from pydantic import BeforeValidator

from bot.base import RESPONSES, Frozen
from bot.patterns import any_of
from bot.report.prose import ENGLISH_RUN, QUOTES_AN_ERROR
from bot.report.text.lines import BEFORE_LEVEL
from bot.report.words import Entry

CLASS = r"(?:_?[A-Z][A-Za-z0-9]*(?:Error|Exception)|EnforceNotMet|KeyboardInterrupt|StopIteration|BadAlloc)"
_GRAMMAR = {
    "<CLASS>": CLASS,
    "<SIGNAL>": "SIG(?:SEGV|ILL|BUS|FPE|KILL|ABRT)",
    "<BEFORE_LEVEL>": BEFORE_LEVEL,
    "<QUOTES_AN_ERROR>": QUOTES_AN_ERROR,
    "<ENGLISH_RUN>": ENGLISH_RUN,
}


class Rank(IntEnum):
    """How much an error says about the cause. The highest-ranking error of a report is its root."""

    NAMED = 0  # an exception's class, and no message
    PHRASE = 1  # words that errors use
    NOTICE = 2  # a launcher or a shell says that something died
    LOGGED = 3  # logged as an error, though the program may have gone on
    ECHO = 4  # often the consequence of another error
    CRASH = 5  # a fatal signal
    RAISED = 6


class ErrorFormat(Frozen):
    """One kind of error line. The tests check that the examples cover each alternative."""

    rank: Annotated[Rank, BeforeValidator(lambda name: Rank[name.upper()])]
    patterns: tuple[str, ...]
    examples: tuple[str, ...]

    @property
    def source(self) -> str:
        return with_grammar(any_of(self.patterns))


class _ErrorsFile(Frozen):
    formats: dict[str, ErrorFormat]
    ceilings: dict[str, ErrorFormat]
    summaries: dict[str, Entry]


def with_grammar(source: str) -> str:
    """A pattern with each name such as `<CLASS>` written out."""
    for name, meaning in _GRAMMAR.items():
        source = source.replace(name, meaning)
    return source


_FILE = _ErrorsFile.model_validate(rtoml.load(RESPONSES / "reading/errors.toml"))
ERROR_FORMATS = _FILE.formats
CEILINGS = _FILE.ceilings
SUMMARIES = _FILE.summaries
