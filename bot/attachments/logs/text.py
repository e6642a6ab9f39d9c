"""Bytes to text, in the encodings that Paddle's users save logs in."""

import codecs
from collections.abc import Iterable, Iterator

import chardet

from bot.attachments.errors import InputError
from bot.patterns import pattern

_8_BIT = ("utf-8", "utf-8-sig", "gb18030")
_16_BIT = ("utf-16-le", "utf-16-be", "utf-16")
# Terminals and log rotation leave control codes in a log, which chardet would take for the sign of a binary file.
_CONTROL_CODES = bytes([*range(9), *range(14, 32)])
_ASCII = bytes(range(128))
_SAMPLE_BYTES = 1 << 16
# Latin letters in UTF-16.
_WIDE_LETTERS = r"(?:[\r\n -~]\x00){4}"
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
            encoding = _encoding(before.lstrip(_ASCII).translate(None, _CONTROL_CODES), _8_BIT)
            decoder = _decoder(encoding)
        text = decoder.decode(before)
        if appended:
            encoding = _encoding(appended, _16_BIT)
            decoder = _decoder(encoding)
        yield text + decoder.decode(appended)


def _start_of_utf16(block: bytes) -> int:
    """Where UTF-16 starts, or the block's length."""
    if block.startswith(_BYTE_ORDER_MARKS):
        return 0
    letters = b"\0" in block and pattern(_WIDE_LETTERS).search(block.decode("latin-1"))
    if not letters:
        return len(block)
    # Chinese may come before the letters, so go back a character at a time.
    for start in range(letters.start(), 0, -2):
        if _ends_8_bit_text(block[max(0, start - 8) : start]):
            return start
    return 0


def _ends_8_bit_text(data: bytes) -> bool:
    if data.endswith((b"\n", codecs.BOM_UTF8)):
        return True
    # Its last line may have been left open.
    return len(data) == 8 and data.isascii() and data.decode().isprintable()


def _encoding(data: bytes, encodings: tuple[str, ...]) -> str:
    found = chardet.detect(data, max_bytes=_SAMPLE_BYTES, include_encodings=encodings, no_match_encoding=encodings[0])
    return codecs.lookup(found["encoding"] or "utf-8").name


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)(errors="replace")
