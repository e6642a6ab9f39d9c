"""What is remembered about each repository: that it exists, when its service began, and how far catch-up has got."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from bot.github.refs import Repository
from bot.server.storage.database import upsert
from bot.server.storage.schema import departures, repositories


@dataclass(frozen=True, slots=True)
class Record:
    """A repository's row."""

    repository: Repository
    served_since: float | None
    scanned_until: float | None
    scanned_for: float | None


def as_datetime(seconds: float | None) -> datetime | None:
    """A stored time as `bot.triage` takes it."""
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


class Repositories:
    """The table of repositories. Rows are keyed by GitHub's id, so a renamed repository keeps its history."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def get(self, repository_id: int) -> Record | None:
        with self._engine.connect() as connection:
            row = connection.execute(sa.select(repositories).where(repositories.c.id == repository_id)).first()
        return _record(row) if row else None

    def records(self) -> list[Record]:
        """Every repository that has been noted."""
        with self._engine.connect() as connection:
            return [_record(row) for row in connection.execute(sa.select(repositories))]

    def note(self, repository: Repository) -> Record:
        """Remember a repository, or its new name or installation."""
        names = {"name": repository.name, "installation_id": repository.installation_id}
        former_start = sa.select(departures.c.served_since).where(departures.c.repository_id == repository.id)
        values = {"id": repository.id, "served_since": former_start.scalar_subquery(), **names}
        insert = upsert(self._engine, repositories).values(values)
        statement = insert.on_conflict_do_update(index_elements=["id"], set_=names).returning(repositories)
        with self._engine.begin() as connection:
            return _record(connection.execute(statement).one())

    def start_service(self, repository: Repository, opened_at: float) -> float | None:
        """Start the service or move its start earlier, as openings may come out of order, and return the start."""
        since = repositories.c.served_since
        earliest = sa.case((since <= opened_at, since), else_=opened_at)
        update = repositories.update().where(repositories.c.id == repository.id).values(served_since=earliest)
        with self._engine.begin() as connection:
            return connection.execute(update.returning(since)).scalar()

    def remove(self, record: Record) -> None:
        """Keep only the start of service, which holds again if a delivery or the App's list brings it back."""
        start = {"served_since": record.served_since}
        remember = upsert(self._engine, departures).values(repository_id=record.repository.id, **start)
        with self._engine.begin() as connection:
            connection.execute(remember.on_conflict_do_update(index_elements=["repository_id"], set_=start))
            connection.execute(repositories.delete().where(repositories.c.id == record.repository.id))

    def mark_scanned(self, repository: Repository, until: float, served_since: float | None) -> None:
        """Record that catch-up has queued all that changed before `until`."""
        update = repositories.update().where(repositories.c.id == repository.id)
        with self._engine.begin() as connection:
            connection.execute(update.values(scanned_until=until, scanned_for=served_since))


def _record(row: sa.Row[Any]) -> Record:
    repository = Repository(name=row.name, id=row.id, installation_id=row.installation_id)
    return Record(repository, row.served_since, row.scanned_until, row.scanned_for)
