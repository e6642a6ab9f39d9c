"""Tests the database for `check`. It leaves nothing behind, and is safe beside a running server."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from bot.cli.check.probe import Probe
from bot.server.jobs import backlog
from bot.server.storage import database, migrations, schema
from bot.server.storage.watch import StorageFault, fault_of

MOST_FAILURES_SHOWN = 20
# Bytes. A new database takes about this much.
_LEAST_ROOM = 512 << 10
_probe = partial(Probe, "database")

_MAY_CREATE = sa.text(
    "SELECT coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)"
    " AND (to_regnamespace('dbos') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE'))"
)


def probe_database(url: sa.URL) -> Iterator[Probe]:
    """Whether `serve` could use the database, and which issues it has given up on."""
    if url.get_backend_name() == "sqlite":
        path = Path(str(url.database))
        if "DYNO" in os.environ:
            yield _probe("warn", "this platform wipes its disk at each restart", "Set DATABASE_URL to PostgreSQL.")
        if not _may_write(path):
            fix = "Set DATABASE_URL to a file in a folder that you can write to."
            yield _probe("fail", f"cannot write to {path}", fix)
            return
        if shutil.disk_usage(path.parent).free < _LEAST_ROOM:
            yield _failure(url, StorageFault.FULL)
            return
        if not path.exists():
            yield _probe("ok", f"{database.describe(url)} will be created at the first start")
            return
    engine = database.connect(url)
    try:
        with database.explained(url), engine.connect() as connection:
            yield from _inspect(connection, url)
    except database.DatabaseError as error:
        yield _probe("fail", error.problem, _fix(error))
    finally:
        engine.dispose()


def _may_write(path: Path) -> bool:
    if path.exists() and not os.access(path, os.W_OK):
        return False
    return path.parent.is_dir() and os.access(path.parent, os.W_OK)


def _inspect(connection: sa.Connection, url: sa.URL) -> Iterator[Probe]:
    name = database.describe(url)
    if migrations.stored_version(connection) is None:
        if connection.dialect.name == "sqlite" or connection.scalar(_MAY_CREATE):
            yield _probe("ok", f"{name} will get its tables at the first start")
        else:
            fix = "Make the user in DATABASE_URL its owner: ALTER DATABASE name OWNER TO user."
            yield _probe("fail", f"the user may not create tables in the {name}", fix)
        return
    # This reads every page. PostgreSQL has no such check built in.
    if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        yield _failure(url, StorageFault.DAMAGED)
        return
    # Committing this needs the rights and the disk that a delivery would.
    connection.execute(schema.processes.insert().values(id="check", beats=0))
    connection.execute(schema.processes.delete().where(schema.processes.c.id == "check"))
    connection.commit()
    yield _probe("ok", f"{name} is ready")
    if failures := backlog.failures(connection):
        lines = [f"{issue}: {reason}" for issue, reason in failures[:MOST_FAILURES_SHOWN]]
        detail = "\n".join([f"{len(failures)} ran out of attempts", *lines])
        fix = "Once the fault is gone, use Redeliver in the webhook's settings, or comment /diagnose."
        yield Probe("jobs", "warn", detail, fix)


def _fix(error: database.DatabaseError) -> str:
    fault = fault_of(error.__cause__)
    if fault is None or fault is StorageFault.UNREACHABLE:
        return error.advice
    return fault.fix


def _failure(url: sa.URL, fault: StorageFault) -> Probe:
    return _probe("fail", f"cannot use the {database.describe(url)}: {fault.cause}", fault.fix)
