"""Reads the logs in a file. Its kind is told from its content, whatever it is called."""

from itertools import islice
from typing import IO

from bot.attachments.logs import archives, formats
from bot.attachments.logs.errors import InputError
from bot.attachments.logs.text import Excerpt, decode, read_ends

# GitHub's limit for an attachment. It holds for what must be read whole: an archive, or a notebook.
MAX_BYTES = 25 * 2**20
MAX_LOGS = 8


def read_logs(head: bytes, stream: IO[bytes], end_bytes: int) -> list[Excerpt]:
    """The logs in a file, each cut to `end_bytes` from either end. `head` is its first `end_bytes`, already read."""
    if not archives.is_archive(head):
        return [_read_log(head, stream, end_bytes)]
    logs = []
    with archives.unpacking():
        for member in islice(archives.open_logs(_whole(head, stream)), MAX_LOGS):
            logs += _read_member(member, end_bytes)
    if not logs:
        raise InputError("the archive holds no log", "no_log")
    return logs


def _read_member(member: IO[bytes], end_bytes: int) -> list[Excerpt]:
    """A member's log, if it has one. An empty or a binary member spoils no other."""
    try:
        return [_read_log(member.read(end_bytes), member, end_bytes)]
    except InputError as error:
        if error.reason == "too_large":
            raise
        return []


def _read_log(head: bytes, stream: IO[bytes], end_bytes: int) -> Excerpt:
    start = decode(head)
    if formats.is_notebook(start):
        text = formats.notebook_text(decode(_whole(head, stream)))
        if len(text) > 2 * end_bytes:
            return Excerpt(f"{text[:end_bytes]}\n\n{text[-end_bytes:]}", truncated=True)
        return Excerpt(text)
    log = read_ends(head, stream, end_bytes)
    if formats.is_docker_log(start):
        log = log._replace(text=formats.docker_text(log.text))
    if not log.text.strip():
        raise InputError("the file is empty", "no_log")
    return log


def _whole(head: bytes, stream: IO[bytes]) -> bytes:
    data = head + stream.read(MAX_BYTES + 1 - len(head))
    if len(data) > MAX_BYTES:
        raise InputError(f"an archive or a notebook may have {MAX_BYTES // 2**20} MB at most", "too_large")
    return data
