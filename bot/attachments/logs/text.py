"""Bytes to text, in the encodings that Paddle's users save logs in."""

import codecs
from collections.abc import Iterable, Iterator

import chardet

from bot.attachments.logs.errors import InputError
from bot.patterns import contains

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")
# Terminals and log rotation leave control codes in a log, which chardet would take for the sign of a binary file.
_CONTROL_CODES = bytes([*range(9), *range(14, 32)])
_ASCII = bytes(range(128))
_SAMPLE_BYTES = 1 << 16
# Latin letters in UTF-16.
_WIDE_LETTERS = r"(?:[ -~]\x00){4}"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(data: bytes) -> str:
    """The text in `data`. Raises InputError for a binary file."""
    return "".join(decode_blocks([data]))


def decode_blocks(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text in a file's blocks, without NULs. Raises InputError for a binary file."""
    for number, text in enumerate(_decoded(blocks)):
        text = text.replace("\0", "")
        if number == 0 and text.count("\ufffd") > len(text) / 5:
            raise InputError("this is a binary file, not text in UTF-8, UTF-16 or GB18030")
        yield text


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    encoding, decoder = "ascii", _decoder("ascii")
    for block in blocks:
        # A log may start as ASCII, turn to Chinese at its error, and go on in UTF-16 where PowerShell appended to it.
        start = len(block) if encoding.startswith("utf-16") else _start_of_utf16(block)
        before, appended = block[:start], block[start:]
        if encoding == "ascii" and not before.isascii():
            encoding = _encoding(before.lstrip(_ASCII).translate(None, _CONTROL_CODES))
            decoder = _decoder(encoding)
        text = decoder.decode(before)
        if appended:
            encoding = _encoding(appended)
            decoder = _decoder(encoding)
        yield text + decoder.decode(appended)


def _start_of_utf16(block: bytes) -> int:
    """Where the first line in UTF-16 starts, or the block's length."""
    if block.startswith(_BYTE_ORDER_MARKS):
        return 0
    if b"\0" not in block or not contains(_WIDE_LETTERS, block.decode("latin-1")):
        return len(block)
    # A line feed just before the first NUL is itself half of a character.
    return block.rfind(b"\n", 0, max(0, block.index(b"\0") - 1)) + 1


def _encoding(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return codecs.lookup(found["encoding"] or "utf-8").name


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)(errors="replace")
