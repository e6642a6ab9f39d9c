"""When each served repository is next synced, and the DBOS job that does it."""

import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa
from dbos import DBOSClient, EnqueueOptions

from bot.github.refs import Repository
from bot.server.jobs.backlog import JOB_VERSION
from bot.server.storage.database import upsert
from bot.server.storage.schema import repositories, syncs

# Stored jobs refer to both.
SYNC_QUEUE = "history"
SYNC_WORKFLOW = "sync_history"
_JOB_PREFIX = "sync-"
# After this long a job is queued again: its process may be of a release that does not know the workflow.
_LOST_SECONDS = 300


@dataclass(frozen=True, slots=True)
class DueSync:
    """A sync that a job has begun."""

    repository: Repository
    failures: int
    began: float


class Schedule:
    """The row is the truth, and a job only a reminder: one that finds nothing due does nothing."""

    def __init__(self, engine: sa.Engine, client: DBOSClient) -> None:
        self._engine = engine
        self._client = client
        now = sa.bindparam("now", type_=sa.Double[float]())
        self._is_due = (syncs.c.due_at <= now) & (syncs.c.paused_until <= now)
        self._needs_job = self._is_due & (syncs.c.queued_until <= now)
        is_new = syncs.c.repository_id.is_(None)
        self._waiting = sa.select(repositories.c.id).outerjoin(syncs).where(is_new | self._needs_job)

    def queue_due(self) -> bool:
        """Queue a job for each repository that is new or due. True if there was any."""
        now = time.time()
        with self._engine.connect() as connection:
            waiting = connection.scalars(self._waiting, {"now": now}).all()
        for repository_id in waiting:
            with self._engine.begin() as connection:
                self._queue(connection, repository_id, now)
        return bool(waiting)

    def hasten(self, repository_id: int) -> None:
        """Make the repository due, also if a sync of it is under way."""
        self._update(repository_id, due_at=time.time())

    def end_pauses(self) -> None:
        """Make every repository due. After a restart, the settings or the release may have changed."""
        with self._engine.begin() as connection:
            connection.execute(syncs.update().values(due_at=0, paused_until=0))

    def stop_waiting_for(self, job_ids: Iterable[str]) -> None:
        """Let the syncs among these jobs, which ended without planning the next, be queued again."""
        for job_id in job_ids:
            if job_id.startswith(_JOB_PREFIX):
                self._update(int(job_id.split("-")[1]), queued_until=0)

    def begin(self, repository_id: int) -> DueSync | None:
        """None if another job has done the work, or the repository is gone."""
        now = time.time()
        query = sa.select(repositories, syncs.c.failures).join(syncs).where(repositories.c.id == repository_id)
        with self._engine.connect() as connection:
            row = connection.execute(query.where(self._is_due), {"now": now}).first()
        if row is None:
            return None
        return DueSync(Repository(name=row.name, id=row.id, installation_id=row.installation_id), row.failures, now)

    def finish(self, sync: DueSync, *, next_in: float, pause: float) -> None:
        """Plan the next sync, unless an event has asked for one since this one began."""
        now = time.time()
        due_at = sa.case((syncs.c.due_at > sync.began, syncs.c.due_at), else_=now + next_in)
        self._update(sync.repository.id, due_at=due_at, paused_until=now + pause, queued_until=0, failures=0)

    def postpone(self, sync: DueSync, seconds: float, *, failed: bool = False) -> None:
        """Leave the repository due, for a job that starts after this pause."""
        failures = sync.failures + 1 if failed else 0
        self._update(sync.repository.id, paused_until=time.time() + seconds, queued_until=0, failures=failures)

    def _queue(self, connection: sa.Connection, repository_id: int, now: float) -> None:
        connection.execute(upsert(connection, syncs).values(repository_id=repository_id).on_conflict_do_nothing())
        claim = syncs.update().where(syncs.c.repository_id == repository_id, self._needs_job)
        if connection.execute(claim.values(queued_until=now + _LOST_SECONDS), {"now": now}).rowcount:
            options: EnqueueOptions = {
                "workflow_name": SYNC_WORKFLOW,
                "queue_name": SYNC_QUEUE,
                "workflow_id": f"{_JOB_PREFIX}{repository_id}-{uuid.uuid4().hex}",
                "app_version": JOB_VERSION,
            }
            self._client.enqueue_in_transaction(connection, options, repository_id)

    def _update(self, repository_id: int, **values: object) -> None:
        with self._engine.begin() as connection:
            connection.execute(syncs.update().where(syncs.c.repository_id == repository_id).values(values))
