"""Find where an error begins in a line, and rank it."""

from dataclasses import dataclass
from itertools import islice

from bot.patterns import Match, Scanner, contains, pattern
from bot.report.errors.formats import ERROR_FORMATS, MAX_RANKS, Rank
from bot.report.text.log_syntax import CLASS, WARNING_LINE

_FORMATS = Scanner({name: error_format.source for name, error_format in ERROR_FORMATS.items()})
_MAX_RANKS = Scanner({name: entry.source for name, entry in MAX_RANKS.items()})
_MOST_TRIES = 5

# Paddle 1.x logs these as warnings.
_FATAL_WARNING = r"\*\*\* SIG[A-Z]+ \(@|\w raises an exception "
# On one line, a kernel's assertion comes before the error that it causes.
_ASSERTION_FIRST = rf"Assertion `[^`]*` failed.*{CLASS}: "
# Source code names errors too.
_IN_CODE = r"\b(?:except|class) [\w., (]*$|\w\(f?[\"']$"
_SOURCE = (
    r"^\s*(?:-*> *)?(?:\d+ +)?(?:raise |except\b|assert |print\(|logg\w+\.\w+\(|#[^#])"
    r"|^\s*(?:-*> *)?(?:\d+ +)?(?:[f ][\"'][^\"']*[\"'][,)]*|[\"'][^\"']*[\"'][,)]+)$"
    r"|^\s+\d+ {2,}\S"
)
_ANY_CLASS = r"^(?:[a-z_][\w.]*\.)?([A-Z][a-z0-9]*[A-Z]\w*[a-z]): +"


@dataclass(frozen=True, slots=True)
class ErrorStart:
    """The start of an error within a line."""

    format: str
    rank: Rank
    exception: str | None
    offset: int
    message_offset: int


def find_error_start(text: str) -> ErrorStart | None:
    """Where an error begins in this line, if one does."""
    names = _FORMATS.names(text)
    if not names:
        return None
    if "assertion" in names and contains(_ASSERTION_FIRST, text):
        names = ["assertion"]
    for name in names:
        if name != "raised" and contains(_SOURCE, text):
            return None
        for match in islice(pattern(_FORMATS.sources[name]).finditer(text), _MOST_TRIES):
            if _is_quoted_by_warning(text, match.start()):
                return None
            if not contains(_IN_CODE, text[max(0, match.start() - 40) : match.start()]):
                return _start_at(name, match)
    return None


def _is_quoted_by_warning(text: str, offset: int) -> bool:
    return contains(WARNING_LINE, text[: offset + 1]) and not contains(_FATAL_WARNING, text)


def _start_at(name: str, match: Match) -> ErrorStart:
    groups = match.groupdict()
    exception = groups.get("name") or groups.get("bare")
    message_group = pattern(_FORMATS.sources[name]).groupindex.get("at", 0)
    rank = ERROR_FORMATS[name].rank
    return ErrorStart(name, rank, exception, match.start(), match.start(message_group))


def traceback_end(text: str) -> ErrorStart | None:
    """The error on the line below a traceback's last frame, where a class needs no telling name."""
    match = pattern(_ANY_CLASS).match(text)
    if match is None or match[1].endswith("Warning"):
        return None
    return ErrorStart("raised", Rank.RAISED, match[1], 0, match.end())


def rank_of(start: ErrorStart, message: str) -> Rank:
    """An error's rank, once its message is known."""
    head = message[:300]
    if not head:
        return Rank.NAMED
    if start.exception == "KeyboardInterrupt":
        return min(start.rank, Rank.NOTICE)
    if limits := _MAX_RANKS.names(head):
        return min(start.rank, MAX_RANKS[limits[0]].rank)
    if "is detected by the operating system" in head:
        return Rank.CRASH
    return start.rank
