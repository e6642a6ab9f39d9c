"""What is remembered about each repository: that it exists, when its service began, and how far catch-up has got."""

from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from bot.github.refs import Repository
from bot.service.database import upsert
from bot.service.schema import repositories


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
    """Rows are keyed by GitHub's id, so a renamed repository keeps its history."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._by_id = sa.select(repositories).where(repositories.c.id == sa.bindparam("id"))

    def note(self, repository: Repository, opened_at: float | None = None) -> float | None:
        """Remember the repository, and return when its service began.

        `opened_at` starts the service, or moves its start earlier: openings may be delivered out of order.
        """
        with self._engine.begin() as connection:
            row = connection.execute(self._by_id, {"id": repository.id}).first()
            names = {"name": repository.name, "installation_id": repository.installation_id}
            if row is None or (row.name, row.installation_id) != (repository.name, repository.installation_id):
                insert = upsert(connection, repositories).values(id=repository.id, **names)
                connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=names))
            since: float | None = None if row is None else row.served_since
            if opened_at is None or (since is not None and since <= opened_at):
                return since
            later = sa.or_(repositories.c.served_since.is_(None), repositories.c.served_since > opened_at)
            start = repositories.update().where(repositories.c.id == repository.id, later)
            connection.execute(start.values(served_since=opened_at))
            return opened_at

    def records(self) -> list[Record]:
        """Every repository that has been noted."""
        with self._engine.connect() as connection:
            rows = connection.execute(sa.select(repositories)).all()
        return [
            Record(Repository(name=name, id=id_, installation_id=installation_id), *times)
            for id_, name, installation_id, *times in rows
        ]

    def mark_scanned(self, repository: Repository, until: float, served_since: float | None) -> None:
        """Record that catch-up has queued all that changed before `until`."""
        update = repositories.update().where(repositories.c.id == repository.id)
        with self._engine.begin() as connection:
            connection.execute(update.values(scanned_until=until, scanned_for=served_since))
