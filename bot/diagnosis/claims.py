"""Tell a mention that describes the failing run from one that is denied, supposed, or about another run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.patterns import Match, Pattern, contains, pattern
from bot.report.model import Report
from bot.report.prose import tells_of_failure
from bot.report.words import load_words

_WORDS = load_words("claims.toml")
_CLAUSE_END = r"[，。；！？,;!?]|\. |(?i:\b(?:but|while|whereas)\b)|但|而"
_COMMENTED_CODE = r"""^\s*(?:#|//)\s*[\w.\[\]'"]*$"""
# How far around a mention its line is read, and how many mentions of one pattern are.
_REACH = 160
_MOST_MENTIONS = 30


@dataclass(frozen=True, slots=True)
class _Mention:
    """A pattern's match, with what stands before and after it on its line."""

    match: Match
    line_before: str
    line_after: str

    @property
    def before(self) -> str:
        return pattern(_CLAUSE_END).split(self.line_before)[-1]

    @property
    def after(self) -> str:
        return pattern(_CLAUSE_END).split(self.line_after)[0]

    @property
    def clause(self) -> str:
        return self.before + self.match[0] + self.after


def find_claim(regex: Pattern, text: str, report: Report) -> Match | None:
    """The first match in `text`, a part of the report, that describes the failing run."""
    return next((mention.match for mention in _mentions(regex, text) if _is_claimed(mention, report)), None)


def shows_done(regex: Pattern, report: Report) -> bool:
    """Whether the report shows a setting in force. Many errors name the setting that would cure them."""
    error = report.signature.text if report.signature else ""
    for mention in _mentions(regex, report.text):
        is_advice = contains(_WORDS["advised"], mention.line_before) or mention.clause.strip() in error
        if not is_advice and _was_tried(mention) and _is_claimed(mention, report):
            return True
    return False


def says_tried(regex: Pattern, report: Report) -> bool:
    """Whether the reporter says that this did not help, that they have changed it, or that they cannot."""
    if any(_was_tried(mention) for mention in _mentions(regex, report.tried)):
        return True
    changed = (mention for mention in _mentions(regex, report.prose) if contains(_WORDS["changed"], mention.clause))
    return any(_was_tried(mention) for mention in changed)


def _mentions(regex: Pattern, text: str) -> Iterator[_Mention]:
    for match in islice(regex.finditer(text), _MOST_MENTIONS):
        before = text[max(0, match.start() - _REACH) : match.start()].rpartition("\n")[2]
        after = text[match.end() : match.end() + _REACH].partition("\n")[0]
        yield _Mention(match, before, after)


def _was_tried(mention: _Mention) -> bool:
    return not contains(_WORDS["untried"], mention.before) and not contains(_WORDS["supposed"], mention.before)


def _is_claimed(mention: _Mention, report: Report) -> bool:
    if mention.clause.strip() not in report.prose:
        return not _is_commented_out(mention)
    if contains(_WORDS["supposed"], mention.before) or contains(_WORDS["elsewhere"], mention.before):
        return False
    # "Without threads it works" blames threads, as "with threads it fails" does.
    return _is_denied(mention) == _is_about_a_good_run(mention)


def _is_commented_out(mention: _Mention) -> bool:
    """A root shell's prompt is a `#` too, so this takes an assignment or a call."""
    line = mention.line_before + mention.match[0] + mention.line_after
    return contains(_COMMENTED_CODE, mention.line_before) and contains(r" = |[\]'\"]=|\w\(", line)


def _is_denied(mention: _Mention) -> bool:
    if contains(_WORDS["unable"], mention.before):
        return False
    return contains(_WORDS["denied_before"], mention.before) or contains(_WORDS["denied_after"], mention.after)


def _is_about_a_good_run(mention: _Mention) -> bool:
    # The pattern itself looks for what works.
    if contains(_WORDS["works"], mention.match[0]):
        return False
    rest = f"{mention.before} {mention.after}"
    if tells_of_failure(rest) or contains(_WORDS["works_partly"], rest):
        return False
    next_clause = pattern(_CLAUSE_END).split(mention.line_after)[1:2]
    return contains(_WORDS["works"], rest) or contains(_WORDS["verdict"], "".join(next_clause))
