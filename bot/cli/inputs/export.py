"""The issues of an export, as `gh issue list --json` and GitHub's REST API write them."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from bot.cli.inputs.json_stream import JsonStream
from bot.cli.inputs.record import IssueRecord, is_issue
from bot.history.threads import PastThread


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
    if not file.peek(1):
        # What a failed export leaves behind. An empty history is `[]`.
        yield Problem("it is empty")
    # Windows PowerShell redirects output as UTF-16.
    text = io.TextIOWrapper(file, encoding=json.detect_encoding(file.peek(4)), errors="surrogateescape")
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
