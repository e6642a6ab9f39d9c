"""Reads the log in a file. Its kind is told from its content, whatever it is called."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from bot.attachments.errors import InputError
from bot.attachments.logs import archives, formats
from bot.attachments.logs.excerpt import Excerpt, excerpt_of, pages_of
from bot.attachments.logs.text import decode_blocks

# GitHub's limit for an attachment. It holds for what must be read whole: an archive, or a notebook.
MAX_BYTES = 25 * 2**20
MAX_LOGS = 256
BLOCK_BYTES = 1 << 18


def read_log(stream: IO[bytes], head: bytes = b"") -> Excerpt:
    """A file's log; of an archive's logs, the one with the root error. `head` is what was already read of it."""
    head = head or stream.read(BLOCK_BYTES)
    if archives.is_archive(head):
        return _read_archive(_whole(head, stream))
    return _read_plain(head, stream)


def _read_archive(data: bytes) -> Excerpt:
    root: Excerpt | None = None
    problem: InputError | None = None
    truncated = False
    for log in _logs_in(data):
        if isinstance(log, InputError):
            problem, truncated = log, True
            continue
        truncated |= log.truncated
        if root is None or log.blame > root.blame:
            root = log
    if root is None:
        raise problem or InputError("the archive holds no log", "no_log")
    return replace(root, truncated=truncated)


def _logs_in(data: bytes) -> Iterator[Excerpt | InputError]:
    """Each log, or why it was left out. What comes before damage or a limit still counts."""
    try:
        with archives.unpacking():
            for count, member in enumerate(archives.open_logs(data), 1):
                if count > MAX_LOGS:
                    raise InputError(f"the archive has more than {MAX_LOGS} logs", "too_large")
                yield from _log_in(member)
    except InputError as error:
        yield error


def _log_in(member: IO[bytes]) -> Iterator[Excerpt | InputError]:
    head = member.read(BLOCK_BYTES)
    if archives.is_archive(head):
        yield InputError("an archive inside an archive is not opened")
        return
    try:
        yield _read_plain(head, member)
    except InputError as error:
        if error.reason != "no_log":
            yield error


def _read_plain(head: bytes, stream: IO[bytes]) -> Excerpt:
    texts = decode_blocks(chain([head], iter(lambda: stream.read(BLOCK_BYTES), b"")))
    start = next(texts)
    log = excerpt_of(_printed(start, chain([start], texts)))
    if not log.text.strip():
        raise InputError("the file is empty", "no_log")
    return log


def _printed(start: str, texts: Iterable[str]) -> Iterable[str]:
    """What the program printed, whatever it was saved in."""
    if formats.is_notebook(start):
        return [formats.notebook_text(_whole_text(texts))]
    if formats.is_docker_log(start):
        return map(formats.docker_text, pages_of(texts))
    return texts


def _whole(head: bytes, stream: IO[bytes]) -> bytes:
    data = head + stream.read(MAX_BYTES + 1 - len(head))
    if len(data) > MAX_BYTES:
        raise InputError(f"an archive may have {MAX_BYTES // 2**20} MB at most", "too_large")
    return data


def _whole_text(texts: Iterable[str]) -> str:
    whole = ""
    for text in texts:
        whole += text
        if len(whole) > MAX_BYTES:
            raise InputError(f"a notebook may have {MAX_BYTES // 2**20} MB at most", "too_large")
    return whole
