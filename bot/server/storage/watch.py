"""Notices a database that answers reads, yet cannot store a delivery: a full disk, a damaged page, a lost right."""

import logging
import sqlite3
import time
from collections.abc import Iterable
from enum import Enum

import sqlalchemy as sa

log = logging.getLogger(__name__)


class StorageFault(Enum):
    """A cause in words that name no file or host, and what to do about it."""

    UNREACHABLE = "the database does not answer, or is locked", "Check that it is up, and that nothing holds a lock."
    FULL = "the disk is full", "Make room. A running server recovers by itself."
    DAMAGED = (
        "the database is damaged (malformed or corrupt pages)",
        "Stop the server, and start it on a new database, with TRIAGE_SINCE set to when the fault began.",
    )
    IO_ERROR = "disk I/O error: the disk may be full or failing", "Check the disk, and the user's quota on it."
    UNWRITABLE = "the database refuses writes", "Check that it is not read-only, and that the user owns its tables."

    def __init__(self, cause: str, fix: str) -> None:
        self.cause = cause
        self.fix = fix


_BY_SQLITE_CODE = {
    sqlite3.SQLITE_BUSY: StorageFault.UNREACHABLE,
    sqlite3.SQLITE_FULL: StorageFault.FULL,
    sqlite3.SQLITE_CORRUPT: StorageFault.DAMAGED,
    sqlite3.SQLITE_NOTADB: StorageFault.DAMAGED,
    sqlite3.SQLITE_IOERR: StorageFault.IO_ERROR,
    sqlite3.SQLITE_READONLY: StorageFault.UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: StorageFault.UNWRITABLE,
    sqlite3.SQLITE_ERROR: StorageFault.UNWRITABLE,  # Such as a table that is gone.
}
_BY_SQLSTATE = {
    "53100": StorageFault.FULL,  # disk_full
    "XX001": StorageFault.DAMAGED,  # data_corrupted
    "XX002": StorageFault.DAMAGED,  # index_corrupted
    "58030": StorageFault.IO_ERROR,  # io_error
    "25006": StorageFault.UNWRITABLE,  # read_only_sql_transaction
    "42501": StorageFault.UNWRITABLE,  # insufficient_privilege
    "42P01": StorageFault.UNWRITABLE,  # undefined_table
}


def fault_of(error: BaseException | None) -> StorageFault | None:
    """What an error says of the database as a whole. None if it concerns only its own statement."""
    if not isinstance(error, sa.exc.DBAPIError):
        return None
    # The low byte of one of SQLite's extended codes is its primary code.
    if fault := _BY_SQLITE_CODE.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF):
        return fault
    if fault := _BY_SQLSTATE.get(getattr(error.orig, "sqlstate", "")):
        return fault
    if isinstance(error, sa.exc.OperationalError) or error.connection_invalidated:
        return StorageFault.UNREACHABLE
    return None


class StorageWatch:
    """Hears of every statement that fails. The heartbeat always writes, so a lasting fault is met again and again."""

    def __init__(self, engines: Iterable[sa.Engine], quiet_seconds: float) -> None:
        self._quiet_seconds = quiet_seconds
        self._last: StorageFault | None = None
        self._last_at = 0.0
        for engine in engines:
            sa.event.listen(engine, "handle_error", self._note)

    @property
    def fault(self) -> StorageFault | None:
        """The last fault, until it has not been met for `quiet_seconds`. Damage does not heal."""
        if self._last is StorageFault.DAMAGED or time.monotonic() - self._last_at < self._quiet_seconds:
            return self._last
        return None

    def _note(self, context: sa.engine.ExceptionContext) -> None:
        fault = fault_of(context.sqlalchemy_exception)
        # Each scrape finds an unreachable database for itself, and so also sees the recovery at once.
        if fault is None or fault is StorageFault.UNREACHABLE or self._last is StorageFault.DAMAGED:
            return
        if fault is not self.fault:
            log.error("%s. %s", fault.cause, fault.fix)
        self._last, self._last_at = fault, time.monotonic()
