"""Read the files that commands are given: a report's text, an issue as JSON, or a picture."""

import codecs
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pydantic import ValidationError

from bot.cli.inputs.record import IssueRecord, is_issue
from bot.report.cleanup import MAX_CHARACTERS
from bot.screenshots.pictures import is_picture

MAX_JSON_BYTES = 25_000_000
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
# Of a text that is too long, this many bytes are kept from each end.
_END_BYTES = MAX_CHARACTERS // 2


class InputError(Exception):
    """An unusable file. The text is a clause that follows the file's name."""


class IssueText(NamedTuple):
    """What a file holds. `comments` are the reporter's own."""

    title: str
    body: str
    comments: tuple[str, ...] = ()
    truncated: bool = False
    picture: bytes | None = None


def read_issue(path: str | Path) -> IssueText:
    """A `.json` file is an issue or a webhook payload; any other, or `-`, is a report or a picture."""
    suffix = Path(path).suffix.lower()
    with _opened(path) as stream:
        if suffix == ".json":
            return _issue_from(_parse_json(stream.read(MAX_JSON_BYTES + 1)))
        head = stream.read(_END_BYTES)
        if suffix in _PICTURE_SUFFIXES or is_picture(head):
            # Far more than a picture may have, so that the one who reads it can name the limit.
            return IssueText("", "", picture=head + stream.read(MAX_JSON_BYTES))
        text, truncated = _ends(head, stream)
    if not text.strip():
        raise InputError("the file is empty")
    return IssueText("", text, truncated=truncated)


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


def _ends(head: bytes, stream: BinaryIO) -> tuple[str, bool]:
    """The text, or its start and its end, in bounded memory whether or not the stream can seek."""
    skipped = False
    if stream.seekable():
        position, size = stream.tell(), stream.seek(0, 2)
        # An even offset keeps UTF-16 in step.
        start = max(position, (size - 2 * _END_BYTES) // 2 * 2)
        skipped = stream.seek(start) > position
    previous = tail = b""
    while chunk := stream.read(_END_BYTES):
        skipped |= bool(previous)
        previous, tail = tail, chunk
    if not previous and not skipped:
        return decode(head + tail), False
    rest = (previous + tail)[-(_END_BYTES + len(tail) % 2) :]
    encoding = _encoding(head + rest)
    first, last = (part.decode(encoding, errors="replace") for part in (head, rest))
    return f"{first[:-1]}\n\n{last[1:]}", True


def decode(data: bytes) -> str:
    return data.decode(_encoding(data), errors="replace").removeprefix("\ufeff")


def _encoding(data: bytes) -> str:
    """One of the encodings that Paddle's users save logs in. A general detector misreads short Chinese texts."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    elif max(even, odd) > max(len(data) // 20, 8 * min(even, odd)):
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    else:
        text = data.decode(errors="replace")
        broken, wide = text.count("\ufffd"), len(text) - len(text.encode("ascii", errors="ignore"))
        encoding = "gb18030" if 3 * broken > wide else "utf-8"
    # A log may hold a few stray bytes. A file that is full of them is not text.
    sample = data[:8192].decode(encoding, errors="replace")
    stray = sum(each == "\ufffd" or (each < " " and each not in "\t\n\r\f\b\x1b") for each in sample)
    if stray > len(sample) // 10 + 1:
        raise InputError("this is a binary file, not text in UTF-8, UTF-16 or GB18030")
    return encoding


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


def _issue_from(content: Any) -> IssueText:
    if isinstance(content, list):
        raise InputError("this is a list, not one issue; `paddle-triage replay` reads an export")
    issue = _issue_in(content)
    if not is_issue(issue):
        raise InputError("this JSON is neither an issue (`title`, `body`) nor an issue's webhook payload")
    try:
        record = IssueRecord.model_validate(issue)
    except ValidationError as error:
        raise InputError(f"`{error.errors()[0]['loc'][0]}` must be text or null") from None
    if record.comments is None and isinstance(issue.get("comments"), list):
        raise InputError("a comment's `body` must be text or null")
    return IssueText(record.title, record.body, record.presumed_own_comments())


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
