"""Keeps a replay's records in a nameless temporary file, so that a long replay fits in memory."""

import os
import pickle
from collections.abc import Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar, cast

from bot.cli.options import UsageError

# A replay of a few hundred issues needs no disk.
_MOST_IN_MEMORY = 4 << 20

Record = TypeVar("Record")


class Spool(Generic[Record]):
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115 (close() does)
        self._positions: list[int] = []

    def __iter__(self) -> Iterator[Record]:
        return map(self.get, self._positions)

    def put(self, record: Record) -> int:
        """Returns the position from which to get it."""
        try:
            position = self._file.seek(0, os.SEEK_END)
            pickle.dump(record, self._file)
            # A full disk shows here, and not at some later read.
            self._file.flush()
        except OSError as error:
            problem = f"cannot write a temporary file ({error.strerror}): set TMPDIR to a folder with room"
            raise UsageError(problem) from None
        self._positions.append(position)
        return position

    def get(self, position: int) -> Record:
        self._file.seek(position)
        return cast(Record, pickle.load(self._file))

    def close(self) -> None:
        # After a failed write, closing tries it again.
        with suppress(OSError):
            self._file.close()
