"""The formats of an error's first line, from `errors.toml`, and how much each says about the cause."""

from enum import IntEnum
from typing import Annotated

from pydantic import BeforeValidator

from bot.base import Frozen
from bot.patterns import any_of
from bot.report.data import load_table
from bot.report.prose import ENGLISH_RUN, QUOTES_AN_ERROR
from bot.report.text.log_syntax import BEFORE_LEVEL, CLASS
from bot.report.words import Phrasing, with_grammar

GRAMMAR = {
    "CLASS": CLASS,
    "SIGNAL": "SIG(?:SEGV|ILL|BUS|FPE|KILL|ABRT)",
    "BEFORE_LEVEL": BEFORE_LEVEL,
    "QUOTES_AN_ERROR": QUOTES_AN_ERROR,
    "ENGLISH_RUN": ENGLISH_RUN,
}


class Rank(IntEnum):
    """How much an error says about the cause. The highest-ranking error of a report is its root."""

    NAMED = 0  # an exception's class, and no message
    PHRASE = 1  # words that errors use
    NOTICE = 2  # a launcher or a shell says that something died
    LOGGED = 3  # logged as an error, though the program may have gone on
    SECONDARY = 4  # often the consequence of another error
    CRASH = 5  # a fatal signal
    RAISED = 6


class ErrorFormat(Frozen):
    """One kind of error line."""

    rank: Annotated[Rank, BeforeValidator(lambda name: Rank[name.upper()])]
    patterns: tuple[str, ...]
    examples: tuple[str, ...]

    @property
    def source(self) -> str:
        return with_grammar(any_of(self.patterns), GRAMMAR)


class _ErrorsFile(Frozen):
    formats: dict[str, ErrorFormat]
    max_ranks: dict[str, ErrorFormat]
    summaries: dict[str, Phrasing]


_FILE = load_table(_ErrorsFile, "reading/errors.toml")
ERROR_FORMATS = _FILE.formats
MAX_RANKS = _FILE.max_ranks
SUMMARIES = _FILE.summaries
