"""The stored histories: which repositories have one, and what is known about each as a whole."""

import time
import uuid
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import sqlalchemy as sa

from bot.history.index.tables import NO_PROGRESS, histories, threads

# A repository may turn private while we are not looking, so GitHub's word that it is public expires.
PUBLIC_SECONDS = 24 * 3600
_CHECKPOINT_MILLISECONDS = 500


class HistoryDropped(Exception):
    """The history was deleted while it was being written."""


@dataclass(frozen=True, slots=True)
class IndexedRepository:
    """A repository's row."""

    id: str
    name: str
    lower_name: str = ""
    github_id: int | None = None
    public_at: float | None = None
    progress: str = NO_PROGRESS
    enabled_rules: list[str] = field(default_factory=list)
    has_threads: bool = False

    @property
    def was_indexed(self) -> bool:
        """Whether threads were read into it. A history may hold feedback alone."""
        return self.has_threads or self.progress != NO_PROGRESS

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

    def of_repository(self, name: str, github_id: int) -> IndexedRepository | None:
        """The history with this id, or else the one that an export left under this name."""
        history = self.with_id(github_id) or self.named(name)
        # One with another id is that of the repository which had the name before.
        return history if history and history.github_id in (None, github_id) else None

    def open(self, name: str, github_id: int | None = None) -> IndexedRepository:
        """The history of the repository that now has this name. It is created if need be, and follows a rename."""
        while True:
            # Another process may be doing the same. The next round then finds its row.
            with suppress(sa.exc.IntegrityError), self.engine.begin() as connection:
                _open(connection, name, github_id)
            if history := self.named(name) if github_id is None else self.with_id(github_id):
                return history

    def thread_count(self) -> int:
        """Of all repositories together."""
        with self.engine.connect() as connection:
            return connection.execute(sa.select(sa.func.count()).select_from(threads)).scalar_one()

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
        empty_log(self.engine)

    def _select(self, *conditions: sa.ColumnElement[bool]) -> list[IndexedRepository]:
        has_threads = sa.exists().where(threads.c.history_id == histories.c.id)
        with self.engine.connect() as connection:
            rows = connection.execute(sa.select(histories, has_threads).where(*conditions))
            return [IndexedRepository(*row) for row in rows]

    def _update(self, history: IndexedRepository, **values: object) -> None:
        with self.engine.begin() as connection:
            connection.execute(histories.update().where(histories.c.id == history.id).values(values))


def lock_history(connection: sa.Connection, history: IndexedRepository) -> None:
    """Keep other writers of this history out until the transaction ends."""
    touch = histories.update().where(histories.c.id == history.id).values(name=histories.c.name)
    if not connection.execute(touch).rowcount:
        raise HistoryDropped(f"the index of {history.name} was dropped meanwhile")


def empty_log(engine: sa.Engine) -> None:
    """Call it after a deletion. SQLite's write-ahead log holds earlier copies of each page until it is emptied."""
    if engine.dialect.name != "sqlite":
        return
    with engine.connect() as connection:
        usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
        # Writers wait while this waits for readers, such as a backup. It then gives up, and the next call does it.
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")
        try:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual}")


def _open(connection: sa.Connection, name: str, github_id: int | None) -> None:
    has_name = histories.c.lower_name == name.lower()
    identity = {"name": name, "lower_name": name.lower(), "github_id": github_id}
    if github_id is None:
        row = connection.execute(sa.select(histories).where(has_name)).first()
    else:
        row = _claim_name(connection, has_name, identity)
    if row is None:
        connection.execute(histories.insert().values(id=uuid.uuid4().hex, **identity))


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
