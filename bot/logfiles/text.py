"""Bytes to text, in the encodings that Paddle's users save logs in."""

import os
from typing import BinaryIO, NamedTuple

import chardet

from bot.report.cleanup import MAX_CHARACTERS

# Of a text that is too long, this many bytes are kept from each end.
END_BYTES = MAX_CHARACTERS // 2
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")
# A log's colors and progress bars are control codes, which chardet takes for the sign of a binary file.
_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")


class InputError(Exception):
    """An unusable file. The text is a clause that follows the file's name."""


class Excerpt(NamedTuple):
    """A text, or only its start and its end."""

    text: str
    truncated: bool = False


def decode(data: bytes) -> str:
    """The text in `data`. Raises InputError for a binary file."""
    return data.decode(_encoding(data), errors="replace")


def read_ends(head: bytes, stream: BinaryIO) -> Excerpt:
    """The text whose first END_BYTES are `head`, in bounded memory whether or not the stream can seek."""
    _skip_middle(stream)
    previous = last = b""
    while chunk := stream.read(END_BYTES):
        previous, last = last, chunk
    if not previous:
        return Excerpt(decode(head + last))
    # An even offset keeps UTF-16 in step.
    tail = (previous + last)[-(END_BYTES + len(last) % 2) :]
    encoding = _encoding(head + tail)
    start = head.decode(encoding, errors="replace")
    # With the file's first two bytes, which may give the byte order.
    end = (head[:2] + tail).decode(encoding, errors="replace")
    # A character may be cut in two on either side of the gap.
    return Excerpt(f"{start[:-1]}\n\n{end[3:]}", truncated=True)


def _skip_middle(stream: BinaryIO) -> None:
    """Move to an even offset about twice END_BYTES from the end, if the stream can seek."""
    if stream.seekable():
        position, size = stream.tell(), stream.seek(0, os.SEEK_END)
        stream.seek(max(position, (size - 2 * END_BYTES) // 2 * 2))


def _encoding(data: bytes) -> str:
    plain = data.translate(_TERMINAL_CODES)
    encoding = chardet.detect(plain, include_encodings=_ENCODINGS, no_match_encoding="utf-8")["encoding"]
    if encoding is None:
        raise InputError("this is a binary file, not text in UTF-8, UTF-16 or GB18030")
    return encoding
