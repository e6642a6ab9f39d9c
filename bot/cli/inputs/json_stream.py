"""Yields the records of a JSON array or of JSON Lines one by one, and finds the next after a broken one."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from bot.patterns import encodable, pattern

CHUNK = 1 << 16
# GitHub allows 65,536 characters in a body or a comment, so no real issue comes near this.
MAX_RECORD = 1 << 24
# A literal or an escape that the buffer's end cut in two is blamed on its start, this far back at most.
LONGEST_TOKEN = 16
# Brackets count as separators, since `gh api --paginate` writes an array a page, and `--slurp` nests them.
SEPARATORS = " \t\r\n[],\ufeff"
FIRST_KEY = pattern(r'\{\s*"\w+"')
DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Entry:
    """One record and where it starts, or why it cannot be read and where that shows."""

    line: int
    column: int
    value: Any = None
    problem: str | None = None


@dataclass(frozen=True)
class _Attempt:
    value: Any
    # How far from the cursor the value ends, or the fault lies.
    reach: int
    problem: str | None = None


class JsonStream:
    """A cursor over a text that holds little more than one record in memory."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._buffer = ""
        self._at = 0
        self._line = self._column = 1

    def __iter__(self) -> Iterator[Entry]:
        unclosed = False
        while character := self._peek(1):
            if character in SEPARATORS:
                unclosed = {"[": True, "]": False}.get(character, unclosed)
                self._advance(1)
                continue
            attempt = self._decode()
            if attempt.problem:
                yield Entry(*self._position(attempt.reach), problem=attempt.problem)
                self._recover(attempt.reach)
                # Damage that runs to the end of the file may have swallowed the closing bracket.
                unclosed = unclosed and bool(self._peek(1))
            else:
                yield self._entry(attempt)
                self._advance(attempt.reach)
        if unclosed:
            yield Entry(self._line, self._column, problem="the array is not closed, so the export may be cut short")

    def _entry(self, attempt: _Attempt) -> Entry:
        try:
            # The file is opened with `surrogateescape`, so bytes that were not decoded do not encode.
            self._peek(attempt.reach).encode()
        except UnicodeEncodeError as error:
            return Entry(*self._position(error.start), problem="not UTF-8; save the export as UTF-8")
        return Entry(self._line, self._column, attempt.value)

    def _decode(self) -> _Attempt:
        """Decode the value at the cursor, reading on for as long as the buffer's end may be all that is wrong."""
        self._peek(CHUNK)
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                reach, held = error.pos - self._at, len(self._buffer) - self._at
                cut = error.msg.startswith("Unterminated") or held - reach < LONGEST_TOKEN
                if cut and held >= MAX_RECORD:
                    return _Attempt(None, 0, f"longer than {MAX_RECORD:,} characters")
                if not (cut and len(self._peek(min(2 * held, MAX_RECORD))) > held):
                    reason = error.msg.removesuffix(" at").removesuffix(" starting")
                    return _Attempt(None, reach, f"not valid JSON ({reason[0].lower()}{reason[1:]})")
            except (RecursionError, ValueError):
                return _Attempt(None, 0, "nested too deeply, or holds an absurdly long number")
            else:
                return _Attempt(value, end - self._at)

    def _recover(self, fault: int) -> None:
        """Move to the next record. Brackets cannot be counted: the broken record's may not pair up."""
        opening = self._first_key()
        previous = self._peek(1)
        self._advance(1)
        passed = 1
        while character := self._peek(1):
            if self._column == 1 and passed >= fault and character not in SEPARATORS + '}"':
                return
            if character == "{" and (key := self._first_key()):
                # Labels, users and milestones are objects too, but none has both a title and a body.
                value = self._decode().value
                if isinstance(value, dict) and {"title", "body"} <= value.keys():
                    return
                if key == opening and previous in ",[" and passed >= fault:
                    return
            step = self._distance_to_next_candidate()
            previous = self._peek(step).rstrip()[-1:] or previous
            self._advance(step)
            passed += step

    def _distance_to_next_candidate(self) -> int:
        ahead = self._peek(256)
        return min(step for step in (ahead.find("{", 1), ahead.find("\n") + 1, len(ahead)) if step > 0)

    def _first_key(self) -> str | None:
        found = FIRST_KEY.match(encodable(self._peek(80)))
        return found[0] if found else None

    def _peek(self, size: int) -> str:
        if len(self._buffer) - self._at < size:
            self._buffer = self._buffer[self._at :] + self._file.read(max(size, CHUNK))
            self._at = 0
        return self._buffer[self._at : self._at + size]

    def _position(self, distance: int) -> tuple[int, int]:
        passed = self._peek(distance)
        if "\n" in passed:
            return self._line + passed.count("\n"), len(passed) - passed.rindex("\n")
        return self._line, self._column + len(passed)

    def _advance(self, distance: int) -> None:
        self._line, self._column = self._position(distance)
        self._at += distance
