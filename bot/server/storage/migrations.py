"""Brings a database of any earlier release up to date.

Each migration is recorded with its own transaction, so a process may be killed at any moment, and several may start
at once. Add new ones at the end of the list. The tests check that each release's database ends up like a new one.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa

from bot.diagnosis.escaping import mask
from bot.history.index.batches import batches
from bot.history.index.store import HistoryDropped, HistoryStore, empty_log
from bot.history.index.tables import histories, metadata, removals, threads
from bot.history.index.thread_store import BATCH, IS_OUTDATED, StoredThread, ThreadStore
from bot.server.storage.schema import answers, repositories, versions

log = logging.getLogger(__name__)

_SETUP_LOCK = 0x7472696167  # Any number that other users of the database are unlikely to lock.
# How long to wait for another process's migration of a SQLite file.
_WAIT_MILLISECONDS = 600_000
_CLOCK_SKEW = 86400
# No release has entries of this version, so they are all made anew.
_NO_ENTRY = 0


class NewerSchemaError(Exception):
    """The tables were written by a later release."""


def _forget_impossible_starts(connection: sa.Connection) -> None:
    """0.1.0 stored whatever time a delivery named. The next opening starts such a service anew."""
    impossible = ~repositories.c.served_since.between(0, time.time() + _CLOCK_SKEW)
    connection.execute(repositories.update().where(impossible).values(served_since=None))


def _store_the_index(connection: sa.Connection) -> None:
    """0.1.0 had no history, and gets those tables in their newest shape.

    0.2.0 had no postings. It counted revisions, planned its syncs in a table, and blanked a removed thread's row.
    """
    had_threads = sa.inspect(connection).has_table(threads.name)
    metadata.create_all(connection)
    if not had_threads:
        return
    is_removed = threads.c.source.is_(None)
    removed = sa.select(threads.c.history_id, threads.c.number, sa.literal(time.time())).where(is_removed)
    connection.execute(removals.insert().from_select(["history_id", "number", "removed_at"], removed))
    connection.execute(threads.delete().where(is_removed))
    for statement in (
        "DROP TABLE triage_syncs",
        "DROP INDEX triage_threads_by_revision",
        "ALTER TABLE triage_answers ADD COLUMN saved TEXT",
        "ALTER TABLE triage_histories DROP COLUMN revision",
        "ALTER TABLE triage_threads DROP COLUMN revision",
        "ALTER TABLE triage_threads DROP COLUMN open_fingerprint",
        "ALTER TABLE triage_threads DROP COLUMN open_error",
        "ALTER TABLE triage_threads DROP COLUMN stale_at",
        "ALTER TABLE triage_threads DROP COLUMN node_id",
        "ALTER TABLE triage_threads DROP COLUMN fix_node_id",
        "ALTER TABLE triage_threads ADD COLUMN facts TEXT",
        "ALTER TABLE triage_threads ADD COLUMN terms TEXT",
        "CREATE INDEX triage_threads_by_version ON triage_threads (entry_version)",
    ):
        connection.exec_driver_sql(statement)
    connection.execute(threads.update().values(entry_version=_NO_ENTRY, entry=None, terms=""))


def _mask_secrets(connection: sa.Connection) -> None:
    """0.2.0 stored text as it came."""
    for history_id in connection.scalars(sa.select(histories.c.id)).all():
        ours = threads.c.history_id == history_id
        for batch in batches(connection.scalars(sa.select(threads.c.number).where(ours)).all(), BATCH):
            sources = sa.select(threads.c.number, threads.c.source).where(ours, threads.c.number.in_(batch))
            for number, source in connection.execute(sources).all():
                stored = StoredThread.unpacked(source)
                if (masked := stored.masked()) != stored:
                    update = threads.update().where(ours, threads.c.number == number)
                    connection.execute(update.values(source=masked.packed()))
    for title in connection.scalars(sa.select(answers.c.issue_title).distinct()).all():
        if mask(title) != title:
            connection.execute(answers.update().where(answers.c.issue_title == title).values(issue_title=mask(title)))


def _erase_free_space(connection: sa.Connection) -> None:
    """The files still hold what was masked just now, and all that was ever deleted. Doing this twice does no harm."""
    # Neither database can do it within a transaction.
    connection.commit()
    connection.execution_options(isolation_level="AUTOCOMMIT")
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("VACUUM")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
    else:
        connection.exec_driver_sql("VACUUM FULL triage_threads, triage_answers")
    connection.commit()
    connection.execution_options(isolation_level=connection.default_isolation_level)
    _lock(connection)


# By the version that each leads to. Both 0.1.0 and 0.2.0 wrote version 1.
MIGRATIONS: dict[int, Callable[[sa.Connection], None]] = {
    2: _forget_impossible_starts,
    3: _store_the_index,
    4: _mask_secrets,
    5: _erase_free_space,
}
VERSION = max(MIGRATIONS)


def migrate(engine: sa.Engine) -> None:
    """On a database that is up to date it only reads, and so waits for no one."""
    with engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
            _use_write_ahead_log(connection)
        while stored_version(connection) != VERSION:
            _take_next_step(connection)
            connection.commit()
        outdated = connection.scalar(sa.select(sa.func.count()).where(IS_OUTDATED))
    if outdated:
        log.warning("Indexing %s stored threads for this release. This is done once.", f"{outdated:,}")
        _rebuild_entries(HistoryStore(engine))


def _use_write_ahead_log(connection: sa.Connection) -> None:
    """SQLite does not wait for a lock when it switches, so of two processes that create a file, one is refused."""
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
            return
        except sa.exc.OperationalError as error:
            if getattr(error.orig, "sqlite_errorname", None) != "SQLITE_BUSY":
                raise
        # This does wait, and fails if the other process never lets go.
        _lock(connection)
        connection.rollback()


def stored_version(connection: sa.Connection) -> int | None:
    """None if there are no tables yet."""
    if not sa.inspect(connection).has_table(versions.name):
        return None
    stored: int | None = connection.scalar(sa.select(sa.func.max(versions.c.version)))
    if stored is not None and stored > VERSION:
        raise NewerSchemaError(f"its tables are of version {stored}, and this release knows only {VERSION}")
    return stored


def _take_next_step(connection: sa.Connection) -> None:
    _lock(connection)
    # Read again: another process may have held the lock.
    version = stored_version(connection)
    if version is None:
        metadata.create_all(connection)
        connection.execute(versions.insert().values(version=VERSION))
    elif version < VERSION:
        MIGRATIONS[version + 1](connection)
        # A migration that needs no transaction may have run in two processes.
        if stored_version(connection) == version:
            connection.execute(versions.insert().values(version=version + 1))


def _lock(connection: sa.Connection) -> None:
    """Keep other processes' migrations out until the transaction ends."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SETUP_LOCK)))
    else:
        # The driver would begin no transaction for a CREATE.
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _rebuild_entries(store: HistoryStore) -> None:
    for history in store.all():
        with suppress(HistoryDropped):
            ThreadStore(store.engine, history).rebuild_outdated()
    empty_log(store.engine)
