"""Tell a mention that describes the failing run from one that is denied, supposed, or about another run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from bot.patterns import Match, Pattern, contains, pattern
from bot.report.model import Report
from bot.report.prose import tells_of_failure
from bot.report.words import load_words

_WORDS = load_words("reading/claims.toml")
_CLAUSE_END = r"[，。；！？,;!?]|\. |(?i:\b(?:but|while|whereas)\b)|但|而"
_COMMENTED_CODE = r"""^\s*(?:#|//)\s*[\w.\[\]'"]*$"""
# A setting in words, such as "`use_amp` is set to False" or "num_workers 设为 0".
_SETTING_IN_WORDS = (
    r"(?i)(\w_\w+|batch size)`? ?(?:(?:is|was|already|set|to|at|of) |已经?|[设改调]置?[为成到]了?|[为是] ?)+ ?`?"
    r"""(["']?(?:true|false|\d+)\b)"""
)
_SWITCH = r"(?i)(\w+)\W{1,3}(true|false)\b"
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
    return next((mention.match for mention in _mentions(regex, text) if _is_claimed(mention, report.prose)), None)


def find_undenied(regex: Pattern, text: str) -> Match | None:
    """The first match that is not denied. A question's subject counts, though it is only asked about."""
    return next((mention.match for mention in _mentions(regex, text) if not _is_absent(mention)), None)


def find_denial(regex: Pattern, prose: str) -> Match | None:
    """The first match that the reporter says they do not have or use."""
    return next((mention.match for mention in _mentions(regex, prose) if _is_absent(mention)), None)


def shows_done(regex: Pattern, report: Report) -> bool:
    """Whether the report shows a setting in force. Many errors name the setting that would cure them."""
    return _is_in_force(regex, report.text, report.prose, report) or says_set(regex, report)


def says_set(regex: Pattern, report: Report) -> bool:
    """Whether the reporter's own words have a setting in force, written as code or spelled out."""
    prose = _with_settings_as_code(report.prose)
    return _is_in_force(regex, prose, prose, report)


def says_tried(regex: Pattern, report: Report, advice: str = "") -> bool:
    """Whether the reporter says that this did not help, that they have done it, or that they cannot.

    Someone who has tried `use_amp=True` has not tried the `advice` to pass `use_amp=False`.
    """
    acted_on = (mention for mention in _mentions(regex, report.prose) if contains(_WORDS["changed"], mention.clause))
    mentions = chain(_mentions(regex, report.tried), acted_on)
    return any(_was_tried(mention) and not _is_opposite(mention, advice) for mention in mentions)


def _is_in_force(regex: Pattern, text: str, prose: str, report: Report) -> bool:
    error = report.signature.text if report.signature else ""
    for mention in _mentions(regex, text):
        is_advice = contains(_WORDS["advised"], mention.line_before) or mention.clause.strip() in error
        if not is_advice and _was_tried(mention) and _is_claimed(mention, prose):
            return True
    return False


def _with_settings_as_code(prose: str) -> str:
    if not contains(_SETTING_IN_WORDS, prose):
        return prose
    return pattern(_SETTING_IN_WORDS).sub(lambda found: f"{found[1].replace(' ', '_')}={found[2]}", prose)


def _is_opposite(mention: _Mention, advice: str) -> bool:
    """Whether the mention is of a switch that the advice sets the other way."""
    said = pattern(_SWITCH).match(_with_settings_as_code(mention.match[0] + mention.after))
    if said is None:
        return False
    advised = {found[2].lower() for found in pattern(_SWITCH).finditer(advice) if found[1].endswith(said[1])}
    return bool(advised) and said[2].lower() not in advised


def _mentions(regex: Pattern, text: str) -> Iterator[_Mention]:
    for match in islice(regex.finditer(text), _MOST_MENTIONS):
        before = text[max(0, match.start() - _REACH) : match.start()].rpartition("\n")[2]
        after = text[match.end() : match.end() + _REACH].partition("\n")[0]
        yield _Mention(match, before, after)


def _was_tried(mention: _Mention) -> bool:
    return not contains(_WORDS["untried"], mention.before) and not contains(_WORDS["supposed"], mention.before)


def _is_claimed(mention: _Mention, prose: str) -> bool:
    if mention.clause.strip() not in prose:
        return not _is_commented_out(mention)
    if contains(_WORDS["supposed"], mention.before) or contains(_WORDS["elsewhere"], mention.before):
        return False
    # "Without threads it works" blames threads, as "with threads it fails" does.
    return _is_denied(mention) == _is_about_a_good_run(mention)


def _is_commented_out(mention: _Mention) -> bool:
    """A root shell's prompt is a `#` too, so this takes an assignment or a call."""
    line = mention.line_before + mention.match[0] + mention.line_after
    return contains(_COMMENTED_CODE, mention.line_before) and contains(r" = |[\]'\"]=|\w\(", line)


def _is_absent(mention: _Mention) -> bool:
    return _is_denied(mention) and not _is_about_a_good_run(mention)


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
