"""The issues that have work outstanding: a row for each, and one DBOS job that will do it.

A job reads its issue afresh, so one that has not started yet covers any number of deliveries. That bounds the queue by
the number of issues, however many events arrive. A row and its job are always written in one transaction.
"""

import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import sqlalchemy as sa
from dbos import DBOSClient, EnqueueOptions

from bot.github.refs import IssueRef, Repository
from bot.service.database import upsert
from bot.service.schema import backlog

# Stored jobs refer to all of these. Changing one strands the jobs that an earlier release queued.
APPLICATION = "paddle-triage"
JOB_VERSION = "1"
QUEUE = "issues"
WORKFLOW = "update_issue"
STEP = "run"
# DBOS runs one job at a time in a lane, and serves the lanes at random. So an issue's jobs never overlap, and a
# repository that is slow or flooded holds this many workers at most.
LANES = 4

_THE_ISSUE = (backlog.c.repository_id == sa.bindparam("of"), backlog.c.number == sa.bindparam("issue"))
_THE_JOB = (*_THE_ISSUE, backlog.c.job_id == sa.bindparam("job"))


class Priority(IntEnum):
    """The order of jobs within a lane, lowest first."""

    DELIVERED = 1
    CAUGHT_UP = 2
    FLOODED = 3


@dataclass(frozen=True, slots=True)
class Task:
    """A reason to bring an issue up to date."""

    issue: IssueRef
    priority: int
    opened_at: float | None = None
    asked_at: float = field(default_factory=time.time)
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Job:
    """A task as a worker holds it."""

    id: str
    task: Task


@dataclass(frozen=True, slots=True)
class QueueCounts:
    """How many issues are in each state, and how long the oldest have waited."""

    ready: int
    delayed: int
    running: int
    failed: int
    oldest_seconds: float
    overdue_seconds: float


class Backlog:
    """Adds, starts and ends jobs. Each method is one transaction."""

    def __init__(self, engine: sa.Engine, client: DBOSClient) -> None:
        self._engine = engine
        self._client = client
        # Built once: building a statement costs more than running it.
        insert = upsert(engine, backlog)
        self._add = insert.on_conflict_do_update(
            index_elements=["repository_id", "number"],
            set_={
                "repository": insert.excluded.repository,
                "installation_id": insert.excluded.installation_id,
                "opened_at": sa.func.coalesce(insert.excluded.opened_at, backlog.c.opened_at),
            },
        ).returning(backlog)
        self._update_issue = backlog.update().where(*_THE_ISSUE)
        self._update_job = backlog.update().where(*_THE_JOB).returning(backlog)
        self._delete_job = backlog.delete().where(*_THE_JOB)

    def add(self, tasks: Sequence[Task]) -> None:
        """Make sure that a job will start for each task."""
        with self._engine.begin() as connection:
            # In one order, or two processes could deadlock.
            for task in sorted(tasks, key=lambda task: (task.issue.repository.id, task.issue.number)):
                self._add_one(connection, task)

    def start(self, job_id: str, repository_id: int, number: int) -> Job | None:
        """Mark the job as running, so that a later delivery gets a job of its own. None if it has been superseded."""
        with self._engine.begin() as connection:
            values = {"of": repository_id, "issue": number, "job": job_id, "state": "running"}
            row = connection.execute(self._update_job, values).first()
        return None if row is None else _job(row)

    def finish(self, job: Job) -> None:
        """Forget the issue, unless a newer job is waiting for it."""
        with self._engine.begin() as connection:
            connection.execute(self._delete_job, _keys(job))

    def postpone(self, job: Job, seconds: float, reason: str) -> None:
        """Hand the task to a later job, unless a newer one is waiting anyway."""
        values = _waiting(job.task, time.time() + seconds) | {"reason": reason}
        with self._engine.begin() as connection:
            if connection.execute(self._update_job, _keys(job) | values).first():
                self._enqueue(connection, job.task, values["job_id"], seconds)

    def give_up(self, job: Job, reason: str) -> None:
        """Keep the issue on show as failed, until something asks for it again."""
        values = {"state": "failed", "failures": job.task.failures, "due_at": time.time(), "reason": reason}
        with self._engine.begin() as connection:
            connection.execute(self._update_job, _keys(job) | values).close()

    def unfinished(self, job_ids: Collection[str]) -> list[Job]:
        """Those of these jobs that an issue still depends on."""
        query = sa.select(backlog).where(backlog.c.job_id.in_(job_ids), backlog.c.state != "failed")
        with self._engine.connect() as connection:
            return [_job(row) for row in connection.execute(query)]

    def forget_failures(self, before: float) -> None:
        """Drop the issues that were given up on before this time."""
        with self._engine.begin() as connection:
            connection.execute(backlog.delete().where(backlog.c.state == "failed", backlog.c.due_at < before))

    def _add_one(self, connection: sa.Connection, task: Task) -> None:
        repository, now = task.issue.repository, time.time()
        values = _waiting(task, now)
        identity = {
            "repository_id": repository.id,
            "number": task.issue.number,
            "repository": repository.name,
            "installation_id": repository.installation_id,
            "opened_at": task.opened_at,
        }
        row = connection.execute(self._add, identity | values).one()
        if row.job_id != values["job_id"]:
            if row.state == "waiting":
                # Only a delivery cuts a delay short: it may be Redeliver, or a command that can be served sooner.
                sooner = task.priority == Priority.DELIVERED and (row.due_at > now or row.priority > task.priority)
                if not sooner:
                    return
                values["asked_at"] = row.asked_at
            connection.execute(self._update_issue, {"of": repository.id, "issue": task.issue.number} | values)
        self._enqueue(connection, task, values["job_id"], 0)

    def _enqueue(self, connection: sa.Connection, task: Task, job_id: str, delay: float) -> None:
        repository_id, number = task.issue.repository.id, task.issue.number
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "app_version": JOB_VERSION,
            "workflow_id": job_id,
            "queue_partition_key": f"{repository_id}/{number % LANES}",
            "priority": int(task.priority),
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, repository_id, number)


def census(engine: sa.Engine) -> QueueCounts:
    """Count the backlog of all processes."""
    now, state = time.time(), backlog.c.state
    ready = sa.and_(state == "waiting", backlog.c.due_at <= now)
    delayed = sa.and_(state == "waiting", backlog.c.due_at > now)
    query = sa.select(
        *(sa.func.count().filter(which) for which in (ready, delayed, state == "running", state == "failed")),
        now - sa.func.coalesce(sa.func.min(backlog.c.asked_at).filter(state != "failed"), now),
        now - sa.func.coalesce(sa.func.min(backlog.c.due_at).filter(ready), now),
    )
    with engine.connect() as connection:
        counts: Sequence[Any] = connection.execute(query).one()
    return QueueCounts(*counts)


def failures(connection: sa.Connection) -> list[tuple[IssueRef, str]]:
    """The issues that ran out of attempts, each with its last fault, newest first."""
    query = sa.select(backlog).where(backlog.c.state == "failed").order_by(backlog.c.due_at.desc())
    return [(_job(row).task.issue, row.reason) for row in connection.execute(query)]


def _waiting(task: Task, due_at: float) -> dict[str, Any]:
    # DBOS breaks ties by id, and its clock on SQLite before 3.42 has whole seconds: so ids sort by time.
    return {
        "job_id": f"{time.time_ns():016x}-{uuid.uuid4().hex[:12]}",
        "state": "waiting",
        "priority": int(task.priority),
        "asked_at": task.asked_at,
        "due_at": due_at,
        "failures": task.failures,
        "reason": None,
    }


def _keys(job: Job) -> dict[str, Any]:
    return {"of": job.task.issue.repository.id, "issue": job.task.issue.number, "job": job.id}


def _job(row: sa.Row[Any]) -> Job:
    repository = Repository(name=row.repository, id=row.repository_id, installation_id=row.installation_id)
    issue = IssueRef(repository=repository, number=row.number)
    return Job(row.job_id, Task(issue, row.priority, row.opened_at, row.asked_at, row.failures))
