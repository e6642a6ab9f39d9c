"""What the index keeps of a thread, and what it is asked about a new report."""

from datetime import datetime
from functools import cached_property
from itertools import filterfalse, islice
from typing import Literal

from bot.base import Frozen
from bot.diagnosis.escaping import mask
from bot.diagnosis.related import Fix
from bot.history.error_keys import ErrorKeys, error_keys
from bot.history.fixes.comments import CommentDigest, digest_comment
from bot.history.fixes.packages import package_names
from bot.history.fixes.pick import Conversation, pick_fix
from bot.history.fixes.sources import sources_of_report
from bot.history.terms import terms_of
from bot.history.threads import PastThread
from bot.patterns import contains, pattern, replace_all
from bot.report.model import Outline, Report
from bot.report.reader import read_outline

# Raise it whenever the same thread would get another entry: stored ones are then made anew.
ENTRY_VERSION = 5
_LONGEST_TITLE = 256
_LONGEST_PROSE = 1500
_MOST_TERMS = 60
_LONGEST_LOG = 20_000
_MOST_COMPLAINTS = 4
_TAG = r"^\s*(?:\[[^\]]{0,12}\]\s*)+"
_FACT_NAME = r"版本|系统|平台|硬件|语言|环境|命令|version|\bos\b|platform|hardware|language"
_LABEL = rf"(?i)^\W*.{{0,20}}(?:{_FACT_NAME}).{{0,20}}$"
_LONGEST_VALUE = 100
_COMPLAINT = r"(?im)^.*(?:error\W|\bfailed\b|\bcannot\b|\bnot (?:support|found)|\bunsupported\b).*$"
# All of a path or an address but its last part.
_FOLDERS = r"(?:https?:|[A-Za-z]:)?(?:[\w.~-]*[\\/]){3,}"


class Features(Frozen):
    """What a report is about, in the forms that are compared."""

    title_terms: tuple[str, ...]
    prose_terms: tuple[str, ...]
    log_terms: tuple[str, ...]
    error: ErrorKeys | None
    is_failure: bool

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset((*self.title_terms, *self.prose_terms, *self.log_terms))

    @cached_property
    def error_names(self) -> set[str]:
        """The packages that the error may be naming."""
        names = self.error.names if self.error else ()
        return package_names(name.partition(".")[0] for name in names)


class Entry(Frozen):
    """A thread in the index. Its title is the only text that it holds."""

    repository: str
    number: int
    kind: Literal["issue", "discussion"]
    url: str | None
    title: str
    author: str | None
    is_open: bool | None
    created_at: datetime | None
    closed_at: datetime | None
    closing_pull_request_url: str | None
    problem: Features
    comments: tuple[CommentDigest, ...] | None
    # What its opening post offers that the bot does not vouch for.
    sources: frozenset[str] = frozenset()

    def conversation(self, as_of: datetime | None = None) -> Conversation:
        """The thread as it stood at that time, or as it stands."""
        comments = [comment for comment in self.comments or () if not _is_after(comment.created_at, as_of)]
        if _is_after(self.closed_at, as_of):
            return Conversation(comments, self.author, is_open=True)
        return Conversation(comments, self.author, self.is_open, self.closing_pull_request_url)

    @cached_property
    def fix(self) -> Fix | None:
        """Its fix for someone with the very same error."""
        return pick_fix(self.conversation(), self.problem.error_names)

    @property
    def has_fix(self) -> bool:
        return self.fix is not None


class Query(Frozen):
    """A report to find duplicates of. Only what others opened before `created_at`, else before `number`, counts."""

    problem: Features
    repository: str = ""
    number: int | None = None
    author: str | None = None
    created_at: datetime | None = None
    # It asks for a feature or announces a task.
    is_request: bool = False
    # For a replay: what was said or closed after this time is not yet known.
    as_of: datetime | None = None


def entry_of(thread: PastThread, report: Outline | None = None) -> Entry:
    """Pass `report` if the thread's title and body have been read already."""
    title = mask(thread.title[:_LONGEST_TITLE])
    problem = _problem(title, report or read_outline(thread.title, thread.body))
    opening_post = "" if thread.by_maintainer else f"{thread.title}\n{thread.body}"
    return Entry(
        **thread.model_dump(exclude={"title", "body", "comments", "by_maintainer"}),
        title=title,
        problem=problem,
        comments=_digests(thread),
        sources=sources_of_report(opening_post, repository_of(thread)),
    )


def query_of(
    title: str,
    report: Report,
    *,
    repository: str = "",
    number: int | None = None,
    author: str | None = None,
    created_at: datetime | None = None,
) -> Query:
    return Query(
        problem=_problem(mask(title[:_LONGEST_TITLE]), report),
        repository=repository,
        number=number,
        author=author,
        created_at=created_at,
        is_request=report.category == "other",
    )


def _problem(masked_title: str, report: Outline) -> Features:
    title = replace_all(_FOLDERS, replace_all(_TAG, masked_title), " ")
    prose = "\n".join(filterfalse(_is_form_field, report.prose[:_LONGEST_PROSE].split("\n")))
    signature = report.signature if report.kind == "failure" else None
    error = error_keys(signature) if signature else None
    # A generic error counts once, as an error. Quoted in two titles, it would also make the wording alike.
    quoted = set(error.terms) if error and error.kind != "specific" else set()
    return Features(
        title_terms=tuple(term for term in dict.fromkeys(terms_of(title, with_parts=True)) if term not in quoted),
        prose_terms=tuple(term for term in _terms(prose) if term not in quoted),
        log_terms=_terms(_complaints(report)),
        error=error,
        is_failure=report.kind == "failure",
    )


def _is_form_field(line: str) -> bool:
    """Whether a line gives a fact about the machine, such as "- OS: Ubuntu"."""
    label, colon, value = line.replace("：", ":").partition(":")
    return bool(colon) and len(value) <= _LONGEST_VALUE and contains(_LABEL, label)


def _terms(text: str) -> tuple[str, ...]:
    terms = terms_of(replace_all(_FOLDERS, mask(text), " "), with_parts=True)
    return tuple(dict.fromkeys(terms))[:_MOST_TERMS]


def _complaints(report: Outline) -> str:
    """The root error, and the first other lines of the log that tell of something wrong."""
    lines = islice(pattern(_COMPLAINT).finditer(report.log[-_LONGEST_LOG:]), _MOST_COMPLAINTS)
    message = report.signature.message if report.signature else ""
    return "\n".join([message, *(line[0][-300:] for line in lines)])


def _digests(thread: PastThread) -> tuple[CommentDigest, ...] | None:
    if thread.comments is None:
        return None
    repository = repository_of(thread)
    return tuple(filter(None, (digest_comment(comment, repository) for comment in thread.comments)))


def repository_of(thread: PastThread) -> str:
    """An export names its repository only in its addresses."""
    return thread.repository or "/".join((thread.url or "").split("/")[3:5])


def _is_after(time: datetime | None, moment: datetime | None) -> bool:
    return time is not None and moment is not None and time > moment
