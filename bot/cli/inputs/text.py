"""Read the files that commands are given: a report's text, an issue as JSON, or a picture."""

import codecs
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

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
    issue = content.get("issue", content) if isinstance(content, dict) else None
    if not isinstance(issue, dict) or not issue.keys() & {"title", "body"}:
        raise InputError("this JSON is neither an issue (`title`, `body`) nor an issue's webhook payload")
    # The REST API gives the number of comments under the same key.
    comments = list(issue["comments"]) if isinstance(issue.get("comments"), list) else []
    if issue is not content and "comment" in content:
        comments.append(content["comment"])
    own = tuple(_string(comment, "body") for comment in map(_as_comment, comments) if _is_by(comment, _login(issue)))
    return IssueText(_string(issue, "title"), _string(issue, "body"), own)


def _as_comment(comment: Any) -> dict[str, Any]:
    return comment if isinstance(comment, dict) else {"body": comment}


def _string(record: dict[str, Any], key: str) -> str:
    if not isinstance(value := record.get(key), str | None):
        raise InputError(f"`{key}` must be text or null")
    return value or ""


def _login(record: dict[str, Any]) -> object:
    author = record.get("author") or record.get("user")
    return author.get("login") if isinstance(author, dict) else author


def _is_by(comment: dict[str, Any], reporter: object) -> bool:
    """Where the file does not name the reporter, anyone but a maintainer or a bot may be."""
    if reporter:
        return _login(comment) in (reporter, None)
    association = comment.get("authorAssociation") or comment.get("author_association")
    return association not in ("OWNER", "MEMBER", "COLLABORATOR") and "<!-- paddle-triage" not in str(
        comment.get("body")
    )
