"""What a maintainer needs beside a reply to judge it: the issue's text, and what people answered."""

from bot.cli.terminal import printable
from bot.diagnosis.escaping import mask
from bot.diagnosis.model import Diagnosis
from bot.history.threads import PastComment, PastThread
from bot.patterns import replace_all
from bot.report.replies import is_auto_reply
from bot.rules.catalog import Catalog
from bot.rules.model import Cause

_FIRST_COMMENTS = 4
_LAST_COMMENTS = 3
_HIDDEN = r"(?s)<!--.*?-->"


def excerpt(text: str, longest: int) -> str:
    """A text's start and its end, where the error usually is, with secrets masked."""
    text = replace_all(r"\n\s*\n", mask(replace_all(_HIDDEN, printable(text))), "\n").strip()
    if len(text) <= longest:
        return text
    return f"{text[: longest // 2]}\n…\n{text[-longest // 2 :]}"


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
