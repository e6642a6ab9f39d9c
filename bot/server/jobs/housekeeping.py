"""Takes over the jobs of dead processes, retries those that the database let down, and purges what is finished."""

import logging
import time
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from dbos import DBOS, WorkflowStatus

from bot.server.jobs.backlog import Backlog
from bot.server.jobs.heartbeat import living
from bot.server.jobs.queue import CRASHES, Queue
from bot.server.jobs.worker import Worker

log = logging.getLogger(__name__)

BATCH = 500
KEEP_FAILURES = timedelta(days=30)
# Far longer than DBOS takes between claiming a job and running it, or between running it and recording that.
_STRANDED_SECONDS = 5
_CRASHED = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"


def take_over(engine: sa.Engine, queue: Queue) -> None:
    """Put back in the queue the running jobs whose process has been marked dead, or has left."""
    # Jobs first: a process beats before it claims any, so a live owner cannot be missing from the later read.
    owners = {job.executor_id for job in _list(queue, ["PENDING"]) if job.executor_id}
    if dead := sorted(owners - {queue.process_id} - living(engine)):
        recovered = DBOS.recover_workflows(dead)
        log.warning("took over %d jobs from process %s", len(recovered), ", ".join(dead))
        queue.wake()


class StrandedJobs:
    """Our own jobs that the database shows as running, though no thread is in them.

    DBOS leaves one behind when it cannot record the job's end, as on a full disk. It blocks its partition.
    """

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._first_seen: dict[str, float] = {}

    def requeue(self) -> None:
        """Put those that have stayed so for a while back in the queue."""
        now = time.monotonic()
        claimed = self._queue.client.list_workflows(
            status="PENDING", executor_id=self._queue.process_id, load_input=False, load_output=False
        )
        idle = [job for job in claimed if job.workflow_id not in self._queue.running]
        self._first_seen = {job.workflow_id: self._first_seen.get(job.workflow_id, now) for job in idle}
        for job in idle:
            if now - self._first_seen[job.workflow_id] > _STRANDED_SECONDS:
                DBOS.resume_workflow(
                    job.workflow_id, queue_name=job.queue_name, queue_partition_key=job.queue_partition_key
                )
                log.warning("job %s ended unrecorded, and runs again", job.workflow_id)


def rescue(queue: Queue, backlog: Backlog, worker: Worker) -> None:
    """Settle the jobs that ended without recording how, or their issues would wait for them for ever."""
    ended = {job.workflow_id: job.status for job in _list(queue, ["ERROR", "CANCELLED", _CRASHED])}
    if not ended:
        return
    for job in backlog.unfinished(ended.keys()):
        if ended[job.id] == _CRASHED:
            worker.give_up(job, f"its process died more than {CRASHES} times while it ran")
        else:
            worker.retry(job, "the job was cut off from the database")
    queue.client.delete_workflows(list(ended))


def purge(queue: Queue, backlog: Backlog, keep_seconds: float) -> None:
    """Delete finished jobs, a batch to a transaction so that deliveries are not kept waiting."""
    before = (datetime.now(UTC) - timedelta(seconds=keep_seconds)).isoformat()
    while finished := _list(queue, ["SUCCESS"], before):
        queue.client.delete_workflows([job.workflow_id for job in finished])
    backlog.forget_failures(time.time() - KEEP_FAILURES.total_seconds())


def _list(queue: Queue, status: list[str], completed_before: str | None = None) -> list[WorkflowStatus]:
    return queue.client.list_workflows(
        status=status, completed_before=completed_before, limit=BATCH, load_input=False, load_output=False
    )
