"""What a maintainer needs beside a reply to judge it: the issue's text, and what people answered."""

from bot.cli.inputs.export import PastIssue
from bot.cli.terminal import printable, shown
from bot.diagnosis.escaping import mask
from bot.diagnosis.model import Diagnosis
from bot.history.threads import PastComment, PastThread
from bot.patterns import replace_all
from bot.report.model import Signature
from bot.report.replies import is_auto_reply
from bot.rules.catalog import Catalog
from bot.rules.model import Cause

_FIRST_COMMENTS = 4
_LAST_COMMENTS = 3
_LONGEST_NAME = 40
_ENOUGH_TO_FIND = 30
_HIDDEN = r"(?s)<!--.*?-->"


def issue_name(issue: PastIssue) -> str:
    return f"#{issue.number}" if issue.number else shown(issue.name)[:_LONGEST_NAME]


def excerpt(text: str, longest: int, error: Signature | None) -> str:
    """A text's start, and the part around the error or else the end, with secrets masked."""
    text = mask(replace_all(_HIDDEN, printable(text)))
    text = "\n".join(line for line in text.splitlines() if line.strip())
    if len(text) <= longest:
        return text
    half = longest // 2
    # As much of the stack above the error as of the lines after it.
    start = min(_position(error, text) - half // 2, len(text) - half)
    if start <= half:
        return f"{text[: max(longest, start + half)]}\n…"
    after = "\n…" if start + half < len(text) else ""
    return f"{text[:half]}\n…\n{text[start : start + half]}{after}"


def _position(error: Signature | None, text: str) -> int:
    """Where the text shows the error, or its end. Reading may have joined or tidied the error's lines."""
    for part in (error.message, error.origin, error.exception) if error else ():
        if part and (position := text.find(part[:_ENOUGH_TO_FIND])) >= 0:
            return position
    return len(text)


def comments_shown(thread: PastThread, fix_url: str | None = None) -> list[PastComment]:
    """The first and the last things that people said, and the fix wherever it stands."""
    said = [comment for comment in thread.comments or () if not (comment.by_bot or is_auto_reply(comment.body))]
    left_out = range(_FIRST_COMMENTS, len(said) - _LAST_COMMENTS)
    is_fix = [fix_url is not None and comment.url == fix_url for comment in said]
    return [comment for position, comment in enumerate(said) if is_fix[position] or position not in left_out]


def cites_issue(diagnosis: Diagnosis, url: str | None, catalog: Catalog) -> bool:
    """Whether the leading rule was written from this very issue, so that its being right here proves nothing."""
    if not diagnosis.findings or not url:
        return False
    finding = diagnosis.findings[0]
    family = catalog.families[finding.family]
    rule = catalog.causes[finding.family].get(finding.rule, family)
    sources = [*family.sources, *rule.sources]
    if isinstance(rule, Cause) and rule.known_bug:
        sources.append(rule.known_bug.issue)
    return _page(url) in map(_page, sources)


def _page(url: str) -> str:
    return url.partition("#")[0].rstrip("/").lower()
