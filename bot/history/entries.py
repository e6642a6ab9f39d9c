"""What the index keeps of a thread, and what it is asked about a new report."""

from collections import Counter
from datetime import datetime
from typing import Literal

from bot.base import Frozen
from bot.diagnosis.inert import mask
from bot.history.comments import CommentDigest, digest_comment
from bot.history.error_keys import ErrorKeys, error_keys
from bot.history.terms import terms_of
from bot.history.threads import PastThread
from bot.patterns import encodable, replace_all
from bot.report.model import Report
from bot.report.reader import read_report

# Raise it whenever the same thread would get another entry: stored ones are then made anew.
ENTRY_VERSION = 1
_LONGEST_TITLE = 256
_LONGEST_PROSE = 1500
_MOST_PROSE_TERMS = 60
_MOST_COMMENTS = 200
_TAG = r"^\s*(?:\[[^\]]{0,12}\]\s*)+"


class Problem(Frozen):
    """What a report is about, in the forms that are compared."""

    title_terms: tuple[str, ...]
    prose_terms: tuple[str, ...]
    error: ErrorKeys | None
    # Other errors that it shows, such as the wrapper around the root.
    other_errors: tuple[ErrorKeys, ...]
    is_failure: bool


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
    problem: Problem
    comments: tuple[CommentDigest, ...] | None


class Query(Frozen):
    """A report whose twins are wanted. Only what others wrote before `created_at`, else before `number`, counts."""

    problem: Problem
    repository: str = ""
    number: int | None = None
    author: str | None = None
    created_at: datetime | None = None


def entry_of(thread: PastThread, report: Report | None = None) -> Entry:
    """Pass `report` if the thread's title and body have been read already."""
    problem = _problem(thread.title, report or read_report(thread.title, thread.body))
    return Entry(
        **thread.model_dump(exclude={"title", "body", "comments"}),
        title=mask(thread.title[:_LONGEST_TITLE]),
        problem=problem,
        comments=_digests(thread),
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
    problem = _problem(title, report)
    return Query(problem=problem, repository=repository, number=number, author=author, created_at=created_at)


def _problem(title: str, report: Report) -> Problem:
    title = replace_all(_TAG, encodable(title[:_LONGEST_TITLE]))
    prose = Counter(terms_of(report.prose[:_LONGEST_PROSE]))
    has_error = report.signature is not None and report.kind == "failure"
    return Problem(
        title_terms=tuple(dict.fromkeys(terms_of(title))),
        prose_terms=tuple(prose)[:_MOST_PROSE_TERMS],
        error=error_keys(report.signature) if report.signature and has_error else None,
        other_errors=(),
        is_failure=report.kind == "failure",
    )


def _digests(thread: PastThread) -> tuple[CommentDigest, ...] | None:
    if thread.comments is None:
        return None
    return tuple(filter(None, map(digest_comment, thread.comments)))
