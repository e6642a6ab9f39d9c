"""The issues that have work outstanding: a row for each, and one DBOS job that will do it.

A job reads its issue afresh, so one that has not started yet covers any number of deliveries. That bounds the queue by
the number of issues, however many events arrive. A row and its job are always written in one transaction.
"""

import random
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import sqlalchemy as sa
from dbos import DBOSClient, EnqueueOptions

from bot.github.refs import IssueRef, Repository
from bot.server.storage.database import upsert
from bot.server.storage.schema import backlog

# Stored jobs refer to all of these. Changing one strands the jobs that an earlier release queued.
APPLICATION = "paddle-triage"
JOB_VERSION = "1"
QUEUE = "issues"
WORKFLOW = "update_issue"
STEP = "run"
# DBOS runs one job at a time in a partition, and serves them at random. So an issue's jobs never overlap, and a
# repository that is slow or flooded holds this many workers at most.
PARTITIONS = 4
_RECHECK = "-recheck"


class Priority(IntEnum):
    """The order of jobs within a partition, lowest first."""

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
    # An earlier run of it was cut short.
    resumed: bool = False


class Backlog:
    """Adds, starts and ends jobs. Each method is one transaction."""

    def __init__(self, engine: sa.Engine, client: DBOSClient) -> None:
        self._engine = engine
        self._client = client

    def add(self, tasks: Sequence[Task]) -> None:
        """Make sure that a job will start for each task."""
        with self._engine.begin() as connection:
            # In one order, or two processes could deadlock.
            for task in sorted(tasks, key=lambda task: (task.issue.repository.id, task.issue.number)):
                self._add_one(connection, task)

    def add_if_idle(self, task: Task) -> None:
        """Add a task, unless its issue has a job waiting or has been given up."""
        values = _waiting(task, time.time())
        insert = upsert(self._engine, backlog).on_conflict_do_nothing().returning(backlog.c.job_id)
        with self._engine.begin() as connection:
            if connection.execute(insert, _identity(task) | values).first():
                self._enqueue(connection, task, values["job_id"], 0)

    def recheck(self, issue: IssueRef, seconds: float) -> None:
        """Look at an issue once more after a delay, whatever its other jobs do meanwhile.

        This job has no row, so no delivery can supersede it.
        """
        with self._engine.begin() as connection:
            self._enqueue(connection, Task(issue, Priority.CAUGHT_UP), _new_job_id() + _RECHECK, seconds)

    def start(self, job_id: str, repository_id: int, number: int) -> Job | None:
        """Mark the job as running, so that a later delivery gets a job of its own. None if it has been superseded."""
        start = backlog.update().where(_row_of(repository_id, number), backlog.c.job_id == job_id)
        start = start.values(state="running").returning(backlog)
        with self._engine.begin() as connection:
            if row := connection.execute(start.where(backlog.c.state == "waiting")).first():
                return _job(row)
            if row := connection.execute(start).first():
                return replace(_job(row), resumed=True)
        return None

    def finish(self, job: Job) -> None:
        """Forget the issue, unless a newer job is waiting for it."""
        with self._engine.begin() as connection:
            connection.execute(backlog.delete().where(_is_current(job)))

    def postpone(self, job: Job, seconds: float, reason: str) -> None:
        """Hand the task to a later job, unless a newer one is waiting anyway."""
        values = _waiting(job.task, time.time() + seconds) | {"reason": reason}
        with self._engine.begin() as connection:
            if connection.execute(backlog.update().where(_is_current(job)).values(values)).rowcount:
                self._enqueue(connection, job.task, values["job_id"], seconds)

    def give_up(self, job: Job, reason: str) -> None:
        """Keep the issue on show as failed, until something asks for it again."""
        values = {"state": "failed", "failures": job.task.failures, "due_at": time.time(), "reason": reason}
        with self._engine.begin() as connection:
            connection.execute(backlog.update().where(_is_current(job)).values(values))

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
        now = time.time()
        values = _waiting(task, now)
        insert = upsert(connection, backlog).values(_identity(task) | values)
        latest = {
            "repository": insert.excluded.repository,
            "installation_id": insert.excluded.installation_id,
            "opened_at": sa.func.coalesce(insert.excluded.opened_at, backlog.c.opened_at),
        }
        add = insert.on_conflict_do_update(index_elements=["repository_id", "number"], set_=latest)
        row = connection.execute(add.returning(backlog)).one()
        if row.job_id != values["job_id"]:
            if row.state == "waiting":
                if not _replaces(task, row, now):
                    return
                values["asked_at"] = row.asked_at
            connection.execute(backlog.update().where(_row_of(row.repository_id, row.number)).values(values))
        self._enqueue(connection, task, values["job_id"], 0)

    def _enqueue(self, connection: sa.Connection, task: Task, job_id: str, delay: float) -> None:
        repository_id, number = task.issue.repository.id, task.issue.number
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "app_version": JOB_VERSION,
            "workflow_id": job_id,
            "queue_partition_key": f"{repository_id}/{number % PARTITIONS}",
            "priority": int(task.priority),
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, repository_id, number)


def is_recheck(job_id: str) -> bool:
    """Whether a job came from `Backlog.recheck`."""
    return job_id.endswith(_RECHECK)


def failures(connection: sa.Connection) -> list[tuple[IssueRef, str]]:
    """The issues that ran out of attempts, each with its last error, newest first."""
    query = sa.select(backlog).where(backlog.c.state == "failed").order_by(backlog.c.due_at.desc())
    return [(_job(row).task.issue, row.reason) for row in connection.execute(query)]


def _replaces(task: Task, waiting: sa.Row[Any], now: float) -> bool:
    """Whether a task replaces the waiting job. Only a delivery does: it may be Redeliver, or a command."""
    if task.priority != Priority.DELIVERED:
        return False
    return bool(waiting.due_at > now or waiting.priority > task.priority)


def _new_job_id() -> str:
    # DBOS breaks ties by id, and its clock on SQLite before 3.42 has whole seconds: so ids sort by time.
    return f"{time.time_ns():016x}-{random.getrandbits(48):012x}"


def _identity(task: Task) -> dict[str, Any]:
    repository = task.issue.repository
    return {
        "repository_id": repository.id,
        "number": task.issue.number,
        "repository": repository.name,
        "installation_id": repository.installation_id,
        "opened_at": task.opened_at,
    }


def _waiting(task: Task, due_at: float) -> dict[str, Any]:
    return {
        "job_id": _new_job_id(),
        "state": "waiting",
        "priority": int(task.priority),
        "asked_at": task.asked_at,
        "due_at": due_at,
        "failures": task.failures,
        "reason": None,
    }


def _row_of(repository_id: int, number: int) -> sa.ColumnElement[bool]:
    return (backlog.c.repository_id == repository_id) & (backlog.c.number == number)


def _is_current(job: Job) -> sa.ColumnElement[bool]:
    """Selects the job's row, unless a newer job has taken it over."""
    return _row_of(job.task.issue.repository.id, job.task.issue.number) & (backlog.c.job_id == job.id)


def _job(row: sa.Row[Any]) -> Job:
    repository = Repository(name=row.repository, id=row.repository_id, installation_id=row.installation_id)
    issue = IssueRef(repository=repository, number=row.number)
    return Job(row.job_id, Task(issue, row.priority, row.opened_at, row.asked_at, row.failures))
