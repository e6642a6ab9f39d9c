"""Runs one job: brings its issue up to date, and decides what a failure means for it."""

import logging
import random
import time
from dataclasses import replace

import sqlalchemy as sa

from bot.github.errors import Permanent, RetryLater, Transient, UnconfirmedWrite
from bot.github.issues import read_issue
from bot.github.refs import IssueRef
from bot.history.index.store import HistoryStore
from bot.history.index.stored import SearchIndex
from bot.server import metrics
from bot.server.jobs.backlog import Backlog, Job, Priority, Task, is_recheck
from bot.server.jobs.queue import Queue
from bot.server.settings import ServiceSettings
from bot.server.storage.database import explain
from bot.server.storage.repositories import Repositories, as_datetime
from bot.server.sync.changes import store_result
from bot.triage.update import Result, Triage

log = logging.getLogger(__name__)

LONGEST_DELAY = 3600
# After an unconfirmed write the retry waits this many first delays, so that it sees the write if that lands late.
_SETTLING_DELAYS = 5


def retry_delay(first: float, failures: int) -> float:
    """A delay that doubles with each failure. The jitter keeps jobs that failed together from returning together."""
    return min(first * 2.0 ** (failures - 1), LONGEST_DELAY) * random.uniform(0.8, 1)


class Worker:
    """Runs jobs. A retry is a new job with a delay, which holds no thread and survives a restart."""

    def __init__(
        self,
        settings: ServiceSettings,
        triage: Triage,
        store: HistoryStore,
        index: SearchIndex,
        backlog: Backlog,
        queue: Queue,
    ) -> None:
        self._settings = settings
        self._triage = triage
        self._backlog = backlog
        self._queue = queue
        self._repositories = Repositories(store.engine)
        self._store = store
        self._index = index
        # When service would have begun in each repository that is not live. Never stored, so going live starts afresh.
        self._dry_run_since: dict[int, float] = {}

    def run(self, job_id: str, repository_id: int, number: int) -> None:
        """Do the job, and log what came of it."""
        if is_recheck(job_id):
            self._recheck(repository_id, number)
            return
        job = self._backlog.start(job_id, repository_id, number)
        if job is None:
            return
        if job.resumed:  # Its process may have died in the middle of a write.
            self._backlog.recheck(job.task.issue, self._settings.triage_recheck_seconds)
        try:
            result = self._update(job.task)
        except RetryLater as error:
            _report(job, "postponed", f"waits {error.seconds:.0f} s: {error}")
            self._backlog.postpone(job, error.seconds, str(error))
        except UnconfirmedWrite as error:
            self._backlog.recheck(job.task.issue, self._settings.triage_recheck_seconds)
            self.retry(job, str(error), least_delay=_SETTLING_DELAYS * self._settings.triage_retry_seconds)
        except Transient as error:
            self.retry(job, str(error))
        except Permanent as error:
            _report(job, "dropped", f"dropped: {error}", logging.WARNING)
            self._backlog.finish(job)
        except sa.exc.SQLAlchemyError as error:
            log.warning("%s: cut off from the database, and will run again: %s", job.task.issue, explain(error))
            raise  # Nothing can be recorded now. Housekeeping retries the job once the database is back.
        except Exception as error:
            log.exception("%s: unexpected error", job.task.issue)
            self.retry(job, f"unexpected {type(error).__name__}")
        else:
            self._finish(job, result)

    def retry(self, job: Job, reason: str, least_delay: float = 0) -> None:
        """Count a failed attempt, and try again later if any are left."""
        failures, attempts = job.task.failures + 1, self._settings.triage_attempts
        if failures >= attempts:
            self.give_up(job, f"{reason} (attempt {failures} of {attempts})")
            return
        delay = max(retry_delay(self._settings.triage_retry_seconds, failures), min(least_delay, LONGEST_DELAY))
        line = f"attempt {failures} of {attempts} failed, next in {delay:.1f} s: {reason}"
        _report(job, "retried", line, logging.WARNING)
        self._backlog.postpone(Job(job.id, replace(job.task, failures=failures)), delay, reason)

    def give_up(self, job: Job, reason: str) -> None:
        """Leave the job failed, where an operator will see it."""
        _report(job, "failed", f"gave up: {reason}. Redeliver or /diagnose runs it again.", logging.ERROR)
        self._backlog.give_up(job, reason)

    def _finish(self, job: Job, result: Result) -> None:
        for family in result.families:
            metrics.findings.labels(family).inc()
        for seconds in result.waited:
            metrics.time_to_answer.observe(seconds)
        _report(job, "done", "\n".join([result.summary, *map(_quoted, result.drafts)]))
        self._backlog.finish(job)

    def _recheck(self, repository_id: int, number: int) -> None:
        if record := self._repositories.get(repository_id):
            issue = IssueRef(repository=record.repository, number=number)
            self._backlog.add_if_idle(Task(issue, Priority.CAUGHT_UP))

    def _update(self, task: Task) -> Result:
        repository = task.issue.repository
        record = self._repositories.get(repository.id)
        if record is None:
            # Before any request, so that catch-up knows the repository even if GitHub refuses this job.
            record = self._repositories.note(repository)
            self._queue.add_sync(repository.id)
        self._index.register(repository.name, repository.id)
        began = time.time()
        result = self._triage.update(task.issue, as_datetime(self._service_start(task, record.served_since)))
        store_result(self._store, repository, result, began)
        # Only now, when GitHub has accepted them, do a delivery's name and installation replace the known ones.
        if record.repository != repository:
            self._repositories.note(repository)
        return result

    def _service_start(self, task: Task, since: float | None) -> float | None:
        """When service began in the task's repository, which the task's own opening may decide."""
        repository = task.issue.repository
        if repository.id in self._dry_run_since and not self._triage.is_live(repository):
            since = self._dry_run_since[repository.id]
        if task.opened_at is None:
            return since
        if since is not None and since <= task.opened_at:
            return since
        # This time will hold for every later issue, so it is asked of GitHub and not taken from one delivery.
        _, issue = read_issue(self._triage.github.api(repository), task.issue)
        opened_at = issue.created_at.timestamp()
        if self._triage.is_live(repository):
            return self._repositories.start_service(repository, opened_at)
        self._dry_run_since[repository.id] = min(opened_at, since or opened_at)
        return self._dry_run_since[repository.id]


def _quoted(draft: str) -> str:
    """A dry run's comment for the log. The reporter's words in it must not pass for a log line or a control."""
    lines = ("".join(filter(str.isprintable, line)) for line in draft.splitlines())
    return "\n".join(f"    | {line}" for line in lines)


def _report(job: Job, result: str, line: str, level: int = logging.INFO) -> None:
    metrics.jobs.labels(result).inc()
    log.log(level, "%s: %s", job.task.issue, line)
