"""The issues of an export, as `gh issue list --json` and GitHub's REST API write them."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TextIO, cast

from pydantic import ValidationError

from bot.cli.inputs.json_values import JsonValue, values, values_by_line
from bot.cli.inputs.record import IssueRecord, is_issue
from bot.history.threads import PastThread
from bot.patterns import contains, pattern
from bot.validation import first_problem

SAMPLE_BYTES = 1 << 16
# A file that starts with this many broken records is no export.
MAX_LEADING_PROBLEMS = 1000

_ISSUE_KEY = r'"(?:title|body)"\s*:'
_NO_ISSUES = r'^[\s\[\],]+$|"items"\s*:\s*\[\s*\]'
# An array, or objects that span lines, as `jq` writes them. Pages of the search API follow each other on one line.
_DOCUMENT = r'(?:\[\s*[\[\]{]|\{(?:\s*\n|.*\n[ \t]+"|\s*"total_count"))'
# A tool's warning or a Markdown fence may stand above it.
_ABOVE_DOCUMENT = rf"^((?:[^\[{{\n]*\n)*)\s*{_DOCUMENT}"


@dataclass(frozen=True)
class PastIssue:
    """An issue to replay."""

    # What people and `rules new --issue` call it: its number, else its id, else its position in the export.
    name: str
    number: int | None
    title: str
    body: str
    url: str | None = None
    # The reporter's own.
    comments: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    by_bot: bool = False
    pull_request: bool = False
    # The whole thread, for history. None if the record has no number.
    thread: PastThread | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Problem:
    """A part of the source that could not be read."""

    reason: str
    place: str | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" if self.place else self.reason


def read_export(file: io.BufferedReader) -> Iterator[PastIssue | Problem]:
    """Each record in order. Only one is in memory at a time."""
    # A pipe's own buffer may hold only a few bytes.
    buffered = io.BufferedReader(cast(io.RawIOBase, file), SAMPLE_BYTES)
    # Windows PowerShell redirects output as UTF-16.
    encoding = json.detect_encoding(buffered.peek())
    start = buffered.peek().decode(encoding, errors="replace")
    if not start.strip():
        # What a failed export leaves behind. An empty history is `[]`.
        yield Problem("it is empty")
        return
    if not contains(f"{_ISSUE_KEY}|{_NO_ISSUES}", start):
        yield Problem("it is not JSON with a `title` or a `body`; use `gh issue list --json number,title,body,url`")
        return
    text = io.TextIOWrapper(buffered, encoding=encoding, errors="surrogateescape")
    yield from _records(_json_values(text, start))


def _json_values(text: TextIO, start: str) -> Iterator[JsonValue]:
    above = pattern(_ABOVE_DOCUMENT).match(start)
    if not above:
        yield from values_by_line(text)
        return
    lines = [text.readline() for _ in range(above[1].count("\n"))]
    yield from values_by_line(io.StringIO("".join(lines)))
    for each in values(text, line=len(lines) + 1):
        yield each._replace(problem=f"{each.problem}; the rest was not read") if each.problem else each


def _records(json_values: Iterator[JsonValue]) -> Iterator[PastIssue | Problem]:
    count, has_issue = 0, False
    for position, value, problem in json_values:
        for record in _unwrapped(value):
            count += 1
            result = problem or issue_or_reason(record, count)
            yield Problem(result, f"record {count}, {position}") if isinstance(result, str) else result
            has_issue |= isinstance(result, PastIssue)
        if count >= MAX_LEADING_PROBLEMS and not has_issue:
            return


def _unwrapped(value: Any) -> list[Any]:
    """The records in a value. The search API wraps each page of issues."""
    match value:
        case {"items": list(items)} if "title" not in value:
            return items
    return [value]


def issue_or_reason(value: Any, position: int) -> PastIssue | str:
    """The issue in a decoded record, or what is wrong with the record."""
    if not isinstance(value, dict):
        return "not a JSON object"
    if not is_issue(value):
        return "has neither `title` nor `body`"
    try:
        record = IssueRecord.model_validate(value)
    except ValidationError as error:
        return first_problem(error)
    return PastIssue(
        name=str(record.number or record.id or position),
        number=record.number,
        title=record.title,
        body=record.body,
        url=record.url or None,
        comments=record.own_comments(),
        labels=tuple(label.name for label in record.labels),
        by_bot=record.author.is_app,
        pull_request=record.is_pull_request,
        thread=record.past_thread(),
    )
