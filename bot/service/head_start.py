"""Lets a lone delivery's job begin before DBOS has claimed it. The claim takes about as long as the job."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.service.backlog import Job, lane_of

log = logging.getLogger(__name__)

RunJob = Callable[[str, int, int], None]


class HeadStart:
    """At most one job that runs early, and only in an idle process that has its database to itself.

    DBOS stays in charge of it. The job is stored as any other, and DBOS still runs it: that run waits for the early
    one, and then finds nothing to do, or finishes what a crash left.
    """

    def __init__(self, run: RunJob, on_ended: Callable[[], None]) -> None:
        self._run = run
        self._on_ended = on_ended
        self._changed = threading.Condition()
        self._claimed_jobs = 0
        # Whether DBOS has run a job since the last early one. Head starts must not hide a queue that is broken.
        self._queue_works = False
        self._early_lane: str | None = None

    def offer(self, job: Job) -> bool:
        """Begin the job now if the process is idle, and say whether it was."""
        issue = job.task.issue
        with self._changed:
            if self._claimed_jobs or self._early_lane or not self._queue_works:
                return False
            self._early_lane = lane_of(issue.repository.id, issue.number)
            self._queue_works = False
        threading.Thread(target=self._run_early, args=(job,), name="head start", daemon=True).start()
        return True

    @contextmanager
    def claimed(self, lane: str) -> Iterator[None]:
        """Wrap a job that DBOS runs, which waits here while an early one has its lane."""
        with self._changed:
            self._claimed_jobs += 1
            self._changed.wait_for(lambda: self._early_lane != lane)
        try:
            yield
        finally:
            with self._changed:
                self._claimed_jobs -= 1
                self._queue_works = True

    def wait(self, seconds: float) -> None:
        """Give the early job, if there is one, this long to end."""
        with self._changed:
            self._changed.wait_for(lambda: self._early_lane is None, seconds)

    def _run_early(self, job: Job) -> None:
        issue = job.task.issue
        try:
            self._run(job.id, issue.repository.id, issue.number)
        except Exception as error:
            log.warning("%s: left to the queue after %s", issue, type(error).__name__)
        finally:
            with self._changed:
                self._early_lane = None
                self._changed.notify_all()
            self._on_ended()
