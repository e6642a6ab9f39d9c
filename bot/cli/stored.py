"""The database as the commands beside the server open it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import sqlalchemy as sa

from bot.cli.options import UsageError
from bot.history.store import HistoryStore, IndexedRepository
from bot.history.tables import NO_PROGRESS
from bot.history.thread_store import HistoryDropped
from bot.server.storage import database


def database_url() -> sa.URL:
    """DATABASE_URL, or the server's default."""
    try:
        return database.parse_url(os.environ.get("DATABASE_URL") or database.DEFAULT_DATABASE_URL)
    except ValueError as error:
        raise UsageError(f"DATABASE_URL {error}") from None


def is_absent(url: sa.URL) -> bool:
    return url.get_backend_name() == "sqlite" and not Path(str(url.database)).exists()


@contextmanager
def opened_store(url: sa.URL, *, create: bool) -> Iterator[HistoryStore]:
    """The histories in a database that a server may be using. Whatever goes wrong with it becomes a refusal."""
    if not create and is_absent(url):
        advice = "Set DATABASE_URL as for the server, or run `paddle-triage index OWNER/REPO` first."
        raise UsageError(f"there is no {database.describe(url)}. {advice}")
    engine = database.connect(url)
    try:
        database.prepare(url)
        with database.explained(url):
            yield HistoryStore(engine)
    except (database.DatabaseError, HistoryDropped) as error:
        raise UsageError(str(error)) from None
    finally:
        engine.dispose()


def history_named(store: HistoryStore, name: str) -> IndexedRepository:
    """The repository's history. If it has none, an empty one, after a warning that says which there are."""
    if history := store.named(name):
        return history
    known = ", ".join(sorted(history.name for history in store.all())) or "no repository"
    click.echo(f"The database has nothing on {name} (it knows {known}). Run `paddle-triage index {name}`.", err=True)
    return IndexedRepository(
        id="",
        name=name,
        lower_name=name.lower(),
        github_id=None,
        public_at=None,
        revision=0,
        progress=NO_PROGRESS,
        enabled_rules=[],
    )
