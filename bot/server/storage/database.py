"""Opens SQLite or PostgreSQL, ready for use, and keeps a SQLite file to its owner and to one server."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from bot.history.index.store import HistoryDropped, HistoryStore, empty_log
from bot.history.index.tables import removals
from bot.server.storage import migrations

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

DEFAULT_DATABASE_URL = "sqlite:///paddle-triage.sqlite"
# Notice a server that has vanished within seconds; the kernel's defaults take a quarter of an hour or more.
_POSTGRES_DEFAULTS = {
    "application_name": "paddle-triage",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}
_MOST_SQLITE_CONNECTIONS = 3
_SQLITE_FILES = ("", "-wal", "-shm", ".lock")


class DatabaseError(Exception):
    """The database cannot be used. The message says why, and what to do."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"{problem}. {advice}")
        self.problem = problem
        self.advice = advice


def parse_url(text: str) -> sa.URL:
    """DATABASE_URL as SQLAlchemy needs it. The error never repeats the text, which may hold a password."""
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("")
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database and url.database != ":memory:":
        # Resolved, so that two names for one file share a lock.
        return sa.URL.create("sqlite", database=str(Path(url.database).resolve()))
    if backend in ("postgres", "postgresql") and url.database:
        return url.set(drivername="postgresql+psycopg")
    raise ValueError("must look like sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE")


def is_absent(url: sa.URL) -> bool:
    return url.get_backend_name() == "sqlite" and not Path(str(url.database)).exists()


def describe(url: sa.URL) -> str:
    """The database's name for a person, without credentials."""
    if url.get_backend_name() == "sqlite":
        return f"SQLite file {url.database}"
    return f"PostgreSQL database {url.database} on {url.host or 'this machine'}"


def explain(error: BaseException) -> str:
    """The first line of the driver's own message, without SQLAlchemy's copy of the statement."""
    return str(getattr(error, "orig", None) or error).strip().partition("\n")[0] or type(error).__name__


def connect(url: sa.URL, *, connections: int = 1, synced: bool = False) -> sa.Engine:
    """A pool of its own, so that one part of the service cannot starve another.

    On SQLite only a `synced` pool waits for the disk. A power cut may undo the others' last commits, and a job then
    runs again, which is harmless.
    """
    if url.get_backend_name() == "sqlite":
        # Each connection costs half a megabyte, and only one can write at a time.
        connections = min(connections, _MOST_SQLITE_CONNECTIONS)
        options = {"timeout": 30, "isolation_level": "IMMEDIATE", "cached_statements": 40}
        engine = sa.create_engine(url, pool_size=connections, max_overflow=0, connect_args=options)
        setup = [
            "PRAGMA foreign_keys = ON",
            "PRAGMA secure_delete = ON",
            f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}",
            # Each commit empties the other connections' caches, so the default 2 MB for each buys nothing.
            "PRAGMA cache_size = -128",
        ]
    else:
        defaults = {key: value for key, value in _POSTGRES_DEFAULTS.items() if key not in url.query}
        engine = sa.create_engine(url, pool_size=connections, max_overflow=0, pool_pre_ping=True, connect_args=defaults)
        # A frozen process must not keep its row locks.
        setup = ["SET idle_in_transaction_session_timeout = '10s'"]

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        for statement in setup:
            connection.execute(statement)
        connection.commit()

    return engine


def upsert(connection: sa.Connection | sa.Engine, table: sa.Table) -> "postgresql.Insert | sqlite.Insert":
    """An INSERT that takes an ON CONFLICT clause."""
    # Imported here so that a command on SQLite does not load PostgreSQL's dialect.
    from sqlalchemy.dialects import postgresql, sqlite

    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


@contextmanager
def explained(url: sa.URL) -> Iterator[None]:
    """Turn whatever the database raises into a DatabaseError that says what to do."""
    try:
        yield
    except migrations.NewerSchemaError as error:
        raise DatabaseError(f"cannot use the {describe(url)}: {error}", "Run the later release.") from error
    except (sa.exc.SQLAlchemyError, sqlite3.Error) as error:
        advice = (
            "Name a SQLite file, or a new one, in a folder that this user can write to."
            if url.get_backend_name() == "sqlite"
            else "Check that the server is up, that the database exists, and that the user may create tables in it."
        )
        raise DatabaseError(f"cannot use the {describe(url)}: {explain(error).rstrip('.')}", advice) from error


@contextmanager
def open_store(url: sa.URL, *, create: bool) -> Iterator[HistoryStore]:
    """The histories in a database that a server may be using. Whatever goes wrong with it is a DatabaseError."""
    if not create and is_absent(url):
        advice = "Set DATABASE_URL as for the server, or run `paddle-triage index OWNER/REPO` first."
        raise DatabaseError(f"there is no {describe(url)}", advice)
    prepare(url)
    engine = connect(url)
    try:
        with explained(url), _erasing_at_end(url) if create else nullcontext():
            yield HistoryStore(engine)
    except HistoryDropped as error:
        raise DatabaseError(str(error), "Run the command again.") from error
    finally:
        engine.dispose()


@contextmanager
def opened(url: sa.URL) -> Iterator[None]:
    """Make the database ready for this process, and on SQLite keep other processes out until the block ends."""
    if url.get_backend_name() != "sqlite":
        prepare(url)
        yield
        return
    _make_private(f"{url.database}.lock")
    with explained(url):
        lock = sqlite3.connect(f"{url.database}.lock", timeout=1, isolation_level=None)
    with closing(lock):
        with explained(url):
            _take(lock, url)
        prepare(url)
        with _erasing_at_end(url):
            yield


@contextmanager
def _erasing_at_end(url: sa.URL) -> Iterator[None]:
    """Leave nothing of what is deleted during the block in SQLite's files."""
    began = time.time()
    yield
    if url.get_backend_name() != "sqlite":
        return
    engine = connect(url)
    # The work itself is done, whether or not there is room on the disk for this.
    with suppress(sa.exc.SQLAlchemyError):
        with engine.connect() as connection:
            # SQLite zeroes a deleted row, but not the odd copy that it left behind when it split a page.
            if connection.scalar(sa.select(sa.exists().where(removals.c.removed_at >= began))):
                connection.exec_driver_sql("VACUUM")
        empty_log(engine)
    engine.dispose()


def _take(lock: sqlite3.Connection, url: sa.URL) -> None:
    """SQLite's own file lock works on every system, and ends with its process however that ends."""
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise DatabaseError(
            f"another process is serving from the {describe(url)}", "Stop it, or use PostgreSQL to run several."
        ) from error


def prepare(url: sa.URL) -> None:
    """Create the tables, or bring them and the index up to date. It may run beside a server, and beside itself."""
    if url.get_backend_name() == "sqlite":
        _make_private(str(url.database))
    engine = connect(url, synced=True)
    try:
        with explained(url):
            migrations.migrate(engine)
    finally:
        engine.dispose()


def _make_private(name: str) -> None:
    """Let only its owner read a SQLite file, which is created if need be. SQLite gives a new log the same mode."""
    # Where there can be no such file, SQLite is about to say so.
    with suppress(OSError):
        # Never one that exists: closing a file would end the locks that this process holds on it.
        Path(name).touch(0o600, exist_ok=False)
    for path in (Path(name + suffix) for suffix in _SQLITE_FILES):
        # Only its owner may change a file's mode.
        with suppress(OSError):
            if path.is_file():
                path.chmod(path.stat().st_mode & 0o700)
