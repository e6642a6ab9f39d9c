"""The values of a JSON array or of JSON Lines, one at a time, so that a file's size does not matter."""

import io
import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

# GitHub allows 65,536 characters in a body or a comment, so no real issue comes near this.
MAX_RECORD = 1 << 24
_CHUNK = 1 << 14
# Brackets count as separators, since `gh api --paginate` writes an array a page, and `--slurp` nests them.
_SEPARATORS = " \t\r\n[],\ufeff"
_DECODER = json.JSONDecoder()


class Position(NamedTuple):
    line: int = 1
    column: int = 1

    def after(self, text: str) -> "Position":
        if "\n" in text:
            return Position(self.line + text.count("\n"), len(text) - text.rindex("\n"))
        return Position(self.line, self.column + len(text))

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}"


class JsonValue(NamedTuple):
    """A value and where it starts, or why there is none and where that shows."""

    position: Position
    value: Any = None
    problem: str | None = None


def values_by_line(file: TextIO) -> Iterator[JsonValue]:
    """The values of JSON Lines. A fault spoils only its own line."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD), ""), 1):
        yield from values(io.StringIO(line.rstrip()), line=number)
        if len(line) == MAX_RECORD:
            return


def values(file: TextIO, line: int = 1) -> Iterator[JsonValue]:
    """The values up to the first fault. `file` was opened with `surrogateescape`."""
    position, text, is_open = Position(line), "", False
    while True:
        gap = text[: len(text) - len(text.lstrip(_SEPARATORS))]
        if "[" in gap or "]" in gap:
            is_open = gap.rfind("[") > gap.rfind("]")
        position, text = position.after(gap), text[len(gap) :]
        try:
            value, end = _DECODER.raw_decode(text)
            # Bytes that could not be decoded do not encode.
            text[:end].encode()
        except (ValueError, RecursionError) as error:
            # The value may only go on in what is still to be read.
            if len(text) < MAX_RECORD and (more := file.read(max(_CHUNK, len(text)))):
                text += more
                continue
            if text or is_open:
                yield _fault(error, text, position)
            return
        yield JsonValue(position, value)
        position, text = position.after(text[:end]), text[end:]


def _fault(error: Exception, text: str, start: Position) -> JsonValue:
    if not text:
        return JsonValue(start, problem="the array is not closed, so the export may be cut short")
    if isinstance(error, UnicodeEncodeError):
        return JsonValue(start.after(text[: error.start]), problem="not UTF-8; save the export as UTF-8")
    if not isinstance(error, json.JSONDecodeError):
        return JsonValue(start, problem="nested too deeply, or holds an absurdly long number")
    reason = error.msg.removesuffix(" at").removesuffix(" starting")
    if len(text) >= MAX_RECORD:
        reason += f", within the {MAX_RECORD:,} characters that a record may have"
    return JsonValue(start.after(text[: error.pos]), problem=f"not valid JSON ({reason[0].lower()}{reason[1:]})")
