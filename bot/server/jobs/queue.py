"""Starts and stops DBOS, which claims the stored jobs and runs them on its threads."""

import threading
import time
import uuid
from collections.abc import Callable

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

from bot.server.jobs.backlog import APPLICATION, JOB_VERSION, PARTITIONS, QUEUE, STEP, WORKFLOW

# Syncs have a queue of their own, so no answer waits behind one. Stored jobs refer to both names.
SYNC_QUEUE = "history"
SYNC_WORKFLOW = "sync_history"
WORKERS = 3 * PARTITIONS
# A job that has been running at this many deaths of a process is taken to be their cause.
CRASHES = 10
# A new job is started at once. This is how long the next in its partition may wait.
_POLL_SECONDS = 0.5

RunJob = Callable[[str, int, int], None]


class Queue:
    """This process's share of the queue."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        # Only one process can have a SQLite file. With a fixed id, DBOS resumes its predecessor's jobs at launch.
        self.process_id = "local" if engine.dialect.name == "sqlite" else uuid.uuid4().hex[:12]
        self.client = DBOSClient(
            system_database_engine=engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            lazy=True,
            retry_connection_errors=False,
        )
        self.last_progress = time.monotonic()
        # The ids of the jobs that our threads are in.
        self.running: set[str] = set()
        self._open = False
        self._waking = threading.Lock()

    def start(self, run: RunJob, sync: Callable[[int, int | None], None]) -> None:
        """Begin to call `run` with each job's id, repository id and issue number, and `sync` as in `add_sync`."""
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": JOB_VERSION,
                "executor_id": self.process_id,
                "system_database_engine": self._engine,
                "serializer": DBOSPortableJSONSerializer(),
                "use_listen_notify": False,
                "log_level": "ERROR",
            }
        )

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=CRASHES)
        def update_issue(repository_id: int, number: int) -> None:
            self.last_progress = time.monotonic()
            self._run_step(run, DBOS.workflow_id, repository_id, number)

        @DBOS.workflow(name=SYNC_WORKFLOW, max_recovery_attempts=CRASHES)
        def sync_history(repository_id: int, number: int | None = None) -> None:
            self._run_step(sync, repository_id, number)

        DBOS.launch()
        # One at a time in all processes together: GitHub asks that heavy requests be sent one after another.
        DBOS.register_queue(SYNC_QUEUE, global_concurrency=1, on_conflict="always_update")
        DBOS.register_queue(
            QUEUE,
            worker_concurrency=WORKERS,
            partition_concurrency=1,
            polling_interval_sec=_POLL_SECONDS,
            on_conflict="always_update",
        )
        self._open = True

    def add_sync(self, repository_id: int, number: int | None = None) -> None:
        """Queue a sync of the repository, or of one of its threads, unless one is waiting."""
        prefix = f"thread-{repository_id}-{number}-" if number else f"sync-{repository_id}-"
        if self.client.list_workflows(workflow_id_prefix=prefix, status="ENQUEUED", limit=1, load_input=False):
            return
        options: EnqueueOptions = {
            "workflow_name": SYNC_WORKFLOW,
            "queue_name": SYNC_QUEUE,
            "workflow_id": prefix + uuid.uuid4().hex,
            "app_version": JOB_VERSION,
        }
        self.client.enqueue(options, repository_id, number)
        self.wake(SYNC_QUEUE)

    def wake(self, queue: str = QUEUE) -> None:
        """Look for jobs now."""
        with self._waking:
            if self._open:
                DBOS.wake_queue(queue)

    def stop(self, seconds: int) -> None:
        """Start no more jobs, and give the running ones this long to end."""
        with self._waking:
            self._open = False
        DBOS.destroy(workflow_completion_timeout_sec=seconds)

    def _run_step(self, step: Callable[..., None], *arguments: object) -> None:
        """A job is safe to repeat from its start, so it is a single step.

        Its code may then change freely: there is no recorded history for a later release to replay.
        """
        job_id = str(DBOS.workflow_id)
        self.running.add(job_id)
        try:
            DBOS.run_step({"name": STEP}, step, *arguments)
        finally:
            self.running.discard(job_id)
