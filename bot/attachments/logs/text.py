"""Bytes to text, in the encodings that Paddle's users save logs in."""

import io
import os
from typing import IO, NamedTuple

import chardet

from bot.attachments.logs.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")
# A log's colors and progress bars are control codes, which chardet takes for the sign of a binary file.
_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")
_ASCII = bytes(range(1, 128))
_LEAD_BYTES, _SAMPLE_BYTES = 1 << 12, 1 << 16


class Excerpt(NamedTuple):
    """A text, or only its start and its end."""

    text: str
    truncated: bool = False


def decode(data: bytes) -> str:
    """The text in `data`. Raises InputError for a binary file."""
    return data.decode(_encoding(data), errors="replace")


def read_ends(head: bytes, stream: IO[bytes], end_bytes: int) -> Excerpt:
    """The text whose first `end_bytes` are `head`, in bounded memory whether or not the stream can seek."""
    _skip_middle(stream, end_bytes)
    previous = last = b""
    while chunk := stream.read(end_bytes):
        previous, last = last, chunk
    if not previous:
        return Excerpt(decode(head + last))
    # An even offset keeps UTF-16 in step.
    tail = (previous + last)[-(end_bytes + len(last) % 2) :]
    encoding = _encoding(head + tail)
    start = head.decode(encoding, errors="replace")
    # With the file's first two bytes, which may give the byte order.
    end = (head[:2] + tail).decode(encoding, errors="replace")
    # A character may be cut in two on either side of the gap.
    return Excerpt(f"{start[:-1]}\n\n{end[3:]}", truncated=True)


def _skip_middle(stream: IO[bytes], end_bytes: int) -> None:
    """Move to an even offset about twice `end_bytes` from the end, if the stream is a file on disk."""
    # An archive's member would seek by unpacking everything twice.
    if isinstance(getattr(stream, "raw", None), io.FileIO) and stream.seekable():
        position, size = stream.tell(), stream.seek(0, os.SEEK_END)
        stream.seek(max(position, (size - 2 * end_bytes) // 2 * 2))


def _encoding(data: bytes) -> str:
    # A long log often has Chinese only near its end, so the sample starts shortly before the first such byte.
    start = max(0, len(data) - len(data.lstrip(_ASCII)) - _LEAD_BYTES)
    sample = data[start:].translate(_TERMINAL_CODES)
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    encoding = found["encoding"]
    if encoding is None:
        raise InputError("this is a binary file, not text in UTF-8, UTF-16 or GB18030")
    return encoding
