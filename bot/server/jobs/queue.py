"""Starts and stops DBOS, which claims the stored jobs and runs them on its threads."""

import threading
import time
import uuid
from collections.abc import Callable

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

from bot.server.jobs.backlog import APPLICATION, JOB_VERSION, LANES, QUEUE, STEP, WORKFLOW
from bot.server.sync.schedule import SYNC_QUEUE, SYNC_WORKFLOW

WORKERS = 3 * LANES
# Syncs have a queue and threads of their own, so no answer waits behind one.
SYNC_WORKERS = 2
# A job that has been running at this many deaths of a process is taken to be their cause.
CRASHES = 10
# Pauses between looks for the next job. DBOS's own are a second apart, and a look costs about as much as a job.
_NUDGES = (0.01, 0.05, 0.25)
# This many deliveries in one commit are a burst, which lasts until none has come for the lull.
_BURST = 4
_LULL_SECONDS = 0.1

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
        self._nudge_due = threading.Event()
        self._burst_ends = 0.0
        self._open = False
        self._waking = threading.Lock()

    def start(self, run: RunJob, sync: Callable[[int], None]) -> None:
        """Begin to call `run` with each job's id, repository id and issue number, and `sync` with a repository id."""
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

        # A job is safe to repeat from its start, so it is a single step. Its code may then change freely: there is
        # no recorded history for a later release to replay.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=CRASHES)
        def update_issue(repository_id: int, number: int) -> None:
            self.last_progress = time.monotonic()
            job_id = str(DBOS.workflow_id)
            self.running.add(job_id)
            try:
                DBOS.run_step({"name": STEP}, run, job_id, repository_id, number)
            finally:
                self.running.discard(job_id)
                self._nudge_due.set()

        @DBOS.workflow(name=SYNC_WORKFLOW, max_recovery_attempts=CRASHES)
        def sync_history(repository_id: int) -> None:
            DBOS.run_step({"name": STEP}, sync, repository_id)

        DBOS.launch()
        DBOS.register_queue(SYNC_QUEUE, worker_concurrency=SYNC_WORKERS, on_conflict="always_update")
        DBOS.register_queue(QUEUE, worker_concurrency=WORKERS, partition_concurrency=1, on_conflict="always_update")
        self._open = True
        threading.Thread(target=self._nudge, name="nudge", daemon=True).start()

    def take_up(self, deliveries: int) -> None:
        """Look for the jobs of the deliveries that one commit has stored.

        GitHub waits 10 s for a delivery to be stored, and no one for a job's first second. They share one interpreter,
        so during a burst jobs start only at DBOS's own pace.
        """
        now = time.monotonic()
        if deliveries >= _BURST:
            self._burst_ends = now + _LULL_SECONDS
        if now < self._burst_ends:
            self._nudge_due.set()
        else:
            self.wake()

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

    def _nudge(self) -> None:
        """Start a lane's next job promptly. DBOS frees the lane a moment after our code ends, and does not say when."""
        while self._open:
            self._nudge_due.wait()
            self._nudge_due.clear()
            for pause in _NUDGES:
                time.sleep(pause)
                while (rest_of_burst := self._burst_ends - time.monotonic()) > 0:
                    time.sleep(rest_of_burst)
                self.wake()
                if self._nudge_due.is_set():
                    break
