"""Search a report for a mention, and tell by the few words around it whether it is denied."""

from collections.abc import Iterator
from itertools import islice

from bot.patterns import Match, Pattern, contains
from bot.report.model import Report
from bot.report.words import load_words

_WORDS = load_words("reading/claims.toml")
# The characters that are read on each side of a mention, and the mentions that are read of one pattern.
_WINDOW = 60
_MOST_MENTIONS = 30


def find_denied(regex: Pattern, text: str) -> Match | None:
    """The first match that the reporter says they do not have or use."""
    return next((match for match in _mentions(regex, text) if _is_denied(match, text)), None)


def find_undenied(regex: Pattern, text: str) -> Match | None:
    return next((match for match in _mentions(regex, text) if not _is_denied(match, text)), None)


def shows_done(regex: Pattern, report: Report) -> bool:
    """Whether the report shows a setting in force. Many errors name the setting that would cure them."""
    error = report.signature.text if report.signature else ""
    for match in _mentions(regex, report.text):
        before = _before(match, report.text)
        in_context = (before + match[0] + _after(match, report.text)).strip()
        is_advice = contains(_WORDS["advised"], before) or in_context in error
        if not is_advice and not _is_denied(match, report.text):
            return True
    return False


def _mentions(regex: Pattern, text: str) -> Iterator[Match]:
    return islice(regex.finditer(text), _MOST_MENTIONS)


def _is_denied(match: Match, text: str) -> bool:
    before = _before(match, text)
    if contains(_WORDS["unable"], before):
        return False
    return contains(_WORDS["denied_before"], before) or contains(_WORDS["denied_after"], _after(match, text))


def _before(match: Match, text: str) -> str:
    return text[max(0, match.start() - _WINDOW) : match.start()].rpartition("\n")[2]


def _after(match: Match, text: str) -> str:
    return text[match.end() : match.end() + _WINDOW].partition("\n")[0]
