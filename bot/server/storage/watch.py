"""Notices a database that answers reads, yet cannot store a delivery: a full disk, a damaged page, a lost right."""

import logging
import sqlite3
import time
from enum import Enum

import sqlalchemy as sa

from bot.server.jobs.backlog import Backlog

log = logging.getLogger(__name__)

PROBE_SECONDS = 2
# Reading every page of a large file takes a while, so that gets this share of the time at most.
_SCAN_SHARE = 0.01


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


def is_damaged(connection: sa.Connection) -> bool:
    """Read every page of a SQLite file. PostgreSQL has no such check built in."""
    if connection.dialect.name != "sqlite":
        return False
    return bool(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok")


class StorageWatch:
    """Tries the database as a delivery would. `fault` is what the last try found."""

    def __init__(self, backlog: Backlog, scan_engine: sa.Engine) -> None:
        self.fault: StorageFault | None = None
        self._backlog = backlog
        self._scan_engine = scan_engine
        self._damaged = False
        self._next_scan = 0.0

    def probe(self) -> None:
        """Try once, and log a change."""
        fault = self._find_fault()
        if fault is StorageFault.UNREACHABLE:
            fault = None  # Each scrape finds that out for itself, and so also sees the recovery at once.
        if fault and fault is not self.fault:
            log.error("%s. %s", fault.cause, fault.fix)
        if self.fault and not fault:
            log.info("the database stores again")
        self.fault = fault

    def _find_fault(self) -> StorageFault | None:
        try:
            self._backlog.rehearse()
            self._scan_if_due()
        except sa.exc.DBAPIError as error:
            return fault_of(error) or StorageFault.UNWRITABLE
        return StorageFault.DAMAGED if self._damaged else None

    def _scan_if_due(self) -> None:
        if self._scan_engine.dialect.name != "sqlite" or time.monotonic() < self._next_scan:
            return
        began = time.thread_time()
        with self._scan_engine.connect() as connection:
            self._damaged = is_damaged(connection)
        self._next_scan = time.monotonic() + (time.thread_time() - began) / _SCAN_SHARE
