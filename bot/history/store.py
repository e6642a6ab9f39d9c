"""The stored histories: which repositories have one, and what is known about each as a whole."""

import time
import uuid
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from bot.history.tables import NO_PROGRESS, histories

# A repository may turn private while we are not looking, so GitHub's word that it is public expires.
PUBLIC_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class IndexedRepository:
    """A repository's row."""

    id: str
    name: str
    lower_name: str
    github_id: int | None
    public_at: float | None
    revision: int
    progress: str
    enabled_rules: list[str]

    @property
    def was_indexed(self) -> bool:
        """Whether threads were ever read into it. A history may hold feedback alone."""
        return self.revision > 0 or self.progress != NO_PROGRESS

    @property
    def is_public(self) -> bool:
        return self.public_at is not None and time.time() - self.public_at < PUBLIC_SECONDS


class HistoryStore:
    """Finds, creates and drops histories. Several processes may use one database at once."""

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    def all(self) -> list[IndexedRepository]:
        return self._select()

    def named(self, name: str) -> IndexedRepository | None:
        return next(iter(self._select(histories.c.lower_name == name.lower())), None)

    def with_id(self, github_id: int) -> IndexedRepository | None:
        return next(iter(self._select(histories.c.github_id == github_id)), None)

    def open(self, name: str, github_id: int | None = None) -> IndexedRepository:
        """The history of the repository that now has this name. It is created if need be, and follows a rename."""
        while True:
            # Another process may be doing the same. The next round then finds its row.
            with suppress(sa.exc.IntegrityError), self.engine.begin() as connection:
                return _open(connection, name, github_id)

    def set_public(self, history: IndexedRepository, is_public: bool) -> None:
        self._update(history, public_at=time.time() if is_public else None)

    def set_progress(self, history: IndexedRepository, progress: str) -> None:
        self._update(history, progress=progress)

    def set_enabled_rules(self, history: IndexedRepository, rules: Collection[str]) -> None:
        if sorted(rules) != history.enabled_rules:
            self._update(history, enabled_rules=sorted(rules))

    def drop(self, history: IndexedRepository) -> None:
        """Delete it, with its threads and its feedback."""
        with self.engine.begin() as connection:
            connection.execute(histories.delete().where(histories.c.id == history.id))

    def _select(self, *conditions: sa.ColumnElement[bool]) -> list[IndexedRepository]:
        with self.engine.connect() as connection:
            return [IndexedRepository(*row) for row in connection.execute(sa.select(histories).where(*conditions))]

    def _update(self, history: IndexedRepository, **values: object) -> None:
        with self.engine.begin() as connection:
            connection.execute(histories.update().where(histories.c.id == history.id).values(values))


def _open(connection: sa.Connection, name: str, github_id: int | None) -> IndexedRepository:
    has_name = histories.c.lower_name == name.lower()
    identity = {"name": name, "lower_name": name.lower(), "github_id": github_id}
    if github_id is None:
        row = connection.execute(sa.select(histories).where(has_name)).first()
    else:
        row = _claim_name(connection, has_name, identity)
    if row is None:
        row = connection.execute(histories.insert().values(id=uuid.uuid4().hex, **identity).returning(histories)).one()
    return IndexedRepository(*row)


def _claim_name(
    connection: sa.Connection, has_name: sa.ColumnElement[bool], identity: Mapping[str, object]
) -> sa.Row[tuple[object, ...]] | None:
    """Give the name to the repository's history, or else adopt the one that an export left under it."""
    has_id = histories.c.github_id == identity["github_id"]
    known = connection.scalar(sa.select(histories.c.id).where(has_id))
    # Whatever else holds the name is a repository that was deleted or renamed. Its threads must not pass to this one.
    usurped = histories.c.id != known if known else histories.c.github_id != identity["github_id"]
    connection.execute(histories.delete().where(has_name, usurped))
    return connection.execute(
        histories.update().where(has_id | has_name).values(**identity).returning(histories)
    ).first()
