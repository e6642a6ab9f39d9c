"""One file that a command is given: a report's text, an issue as JSON, or a picture."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from bot.attachments.errors import InputError
from bot.attachments.logs import formats
from bot.attachments.logs.excerpt import Excerpt
from bot.attachments.logs.reader import BLOCK_BYTES, read_log
from bot.attachments.logs.text import decode
from bot.attachments.ocr.pictures import is_picture
from bot.cli.inputs.export import PastIssue
from bot.cli.inputs.record import IssueRecord, is_issue
from bot.validation import first_problem

MAX_JSON_BYTES = 25_000_000
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


@dataclass(frozen=True)
class IssueFile(PastIssue):
    """What one file holds, under the file's name."""

    picture: bytes | None = None
    # What the body was taken from, unless the file is JSON or a picture.
    log: Excerpt | None = None


def read_issue(path: str | Path) -> IssueFile:
    """Read a file, or `-`: an issue or a webhook payload as `.json`, a picture, or else a report or logs."""
    suffix = Path(path).suffix.lower()
    with _opened(path) as stream:
        head = stream.read(BLOCK_BYTES)
        if suffix == ".json" and not formats.holds_log(decode(head)):
            return _issue_from(str(path), _parse_json(head + stream.read(MAX_JSON_BYTES)))
        if suffix in _PICTURE_SUFFIXES or is_picture(head):
            # Far more than a picture may have, so that the OCR can name its own limit.
            return IssueFile(str(path), None, "", "", picture=head + stream.read(MAX_JSON_BYTES))
        log = read_log(stream, head)
    return IssueFile(str(path), None, "", log.text, log=log)


@contextmanager
def _opened(path: str | Path) -> Iterator[BinaryIO]:
    try:
        if str(path) == "-":
            yield sys.stdin.buffer
        else:
            with Path(path).open("rb") as stream:
                yield stream
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower()) from None


def _parse_json(data: bytes) -> Any:
    if len(data) > MAX_JSON_BYTES:
        raise InputError(f"a JSON file may have {MAX_JSON_BYTES // 1_000_000} MB at most")
    if not (text := decode(data)).strip():
        raise InputError("the file is empty")
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(
            f"the JSON is nested too deeply (the limit is about {sys.getrecursionlimit()} levels)"
        ) from None
    except ValueError as error:
        raise InputError(f"broken JSON: {error}") from None


def _issue_from(name: str, content: Any) -> IssueFile:
    if isinstance(content, list):
        raise InputError("this is a list, not one issue; `paddle-triage replay` reads an export")
    issue = _issue_in(content)
    if not is_issue(issue):
        raise InputError("this JSON is neither an issue (`title`, `body`) nor an issue's webhook payload")
    try:
        record = IssueRecord.model_validate(issue)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None
    if record.comments is None and isinstance(issue.get("comments"), list):
        raise InputError("a comment's `body` must be text or null")
    comments = record.presumed_own_comments()
    return IssueFile(name, record.number, record.title, record.body, comments=comments, thread=record.past_thread())


def _issue_in(content: Any) -> Any:
    """The issue of a webhook payload, with the comment that it announces. Anything else is returned as it is."""
    match content:
        case {"issue": {"comments": list(earlier)} as issue, "comment": comment}:
            return {**issue, "comments": [*earlier, comment]}
        case {"issue": dict(issue), "comment": comment}:
            return {**issue, "comments": [comment]}
        case {"issue": issue}:
            return issue
    return content
