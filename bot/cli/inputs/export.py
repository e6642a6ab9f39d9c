"""The issues of an export, as `gh issue list --json` and GitHub's REST API write them."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TextIO, cast

from pydantic import ValidationError

from bot.cli.inputs.json_stream import JsonStream
from bot.cli.inputs.record import IssueRecord, is_issue
from bot.cli.inputs.wrong_files import SAMPLE_BYTES, why_no_export
from bot.history.threads import PastThread

# A file that starts with this many broken records is no export, and finding each next one is slow.
MAX_LEADING_PROBLEMS = 1000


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
    sample = buffered.peek()
    if reason := why_no_export(sample):
        yield Problem(reason, "line 1" if sample else None)
        return
    # Windows PowerShell redirects output as UTF-16.
    text = io.TextIOWrapper(buffered, encoding=json.detect_encoding(sample), errors="surrogateescape")
    has_issue = False
    for count, item in enumerate(_records(text), 1):
        yield item
        has_issue |= isinstance(item, PastIssue)
        if count == MAX_LEADING_PROBLEMS and not has_issue:
            return


def _records(text: TextIO) -> Iterator[PastIssue | Problem]:
    position = 0
    for entry in JsonStream(text):
        for value in _unwrapped(entry.value):
            position += 1
            result = entry.problem or issue_or_reason(value, position)
            if isinstance(result, str):
                yield Problem(result, f"record {position}, line {entry.line}, column {entry.column}")
            else:
                yield result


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
        return f"`{error.errors()[0]['loc'][0]}`: should be a valid string"
    return PastIssue(
        name=str(record.number or record.id or position),
        number=record.number,
        title=record.title,
        body=record.body,
        url=record.url or None,
        comments=record.own_comments(),
        by_bot=record.author.is_app,
        pull_request=record.is_pull_request,
        thread=record.past_thread(),
    )
