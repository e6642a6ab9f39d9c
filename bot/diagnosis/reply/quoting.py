"""Make other people's words fit to stand in a reply: a reporter's error, and an earlier thread."""

from bot.diagnosis.escaping import LONGEST, mask
from bot.diagnosis.related import RelatedThread
from bot.patterns import contains, split
from bot.report.errors.normalize import normalize
from bot.report.model import Signature

_LONGEST_QUOTE = 110
_CLAUSE_END = r"\. +|[，。；！？]"
_CLAUSE_END_OR_CHINESE = _CLAUSE_END + r"|\p{Han}+"
# An export may hold anything where an address belongs.
_ADDRESS = r"^https?://[\w.:-]+/[\w./#-]+$"


def fit_to_show(thread: RelatedThread) -> RelatedThread:
    """The thread with no secret in its title, and with only such addresses as cannot break out of a link."""
    changes: dict[str, object] = {"title": mask(thread.title)[: LONGEST + 1]}
    if not contains(_ADDRESS, thread.url or ""):
        changes["url"] = None
    if thread.fix and not contains(_ADDRESS, thread.fix.url):
        changes["fix"] = None
    return thread.model_copy(update=changes)


def quote_with_class(signature: Signature) -> str:
    """The error's statement, after its class if there is room: `'num_seg'` says little without `KeyError`."""
    quote = quote_error(signature, "")
    if not signature.exception or signature.exception in quote:
        return quote
    whole = f"{signature.exception}: {quote}"
    return whole if len(whole) <= _LONGEST_QUOTE else quote


def quote_error(signature: Signature, matched: str) -> str:
    """The error's statement. Of a long one, or of the reporter's own words, the part by which the family knew it."""
    # Masked before it is cut, which could part a secret from its name.
    whole = mask(signature.message)
    message = normalize(whole, {"hint": ""}) or whole or signature.exception or ""
    is_chinese_prose = signature.message == signature.origin and not message.isascii()
    if len(message) <= _LONGEST_QUOTE and not is_chinese_prose:
        return message
    quotes_english = is_chinese_prose and matched.isascii()
    clause = _clause_with(matched, message, _CLAUSE_END_OR_CHINESE if quotes_english else _CLAUSE_END)
    return clause if len(clause) <= _LONGEST_QUOTE else normalize(clause, {"folders": "…/"})


def _clause_with(matched: str, message: str, separators: str) -> str:
    """The clause in which the match ends, or else the first."""
    clauses = split(separators, message)
    match_end = matched[-20:].strip(" .")
    found = next((clause for clause in clauses if match_end in clause), clauses[0] or message)
    return found.removesuffix(".")
