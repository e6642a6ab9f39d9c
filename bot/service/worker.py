"""Runs one job: brings its issue up to date, and decides what a fault means for it."""

import logging
import random
from dataclasses import replace

import sqlalchemy as sa

from bot.github.errors import Permanent, RetryLater, Transient
from bot.service import metrics
from bot.service.backlog import Backlog, Job
from bot.service.repositories import Repositories, as_datetime
from bot.service.settings import ServiceSettings
from bot.triage.update import Result, Triage

log = logging.getLogger(__name__)

LONGEST_DELAY = 3600


def retry_delay(first: float, failures: int) -> float:
    """Doubles with each failure. The jitter keeps jobs that failed together from coming back together."""
    return min(first * 2.0 ** (failures - 1), LONGEST_DELAY) * random.uniform(0.8, 1)


class Worker:
    """Never waits out a fault: a retry is a new job with a delay, which holds no thread and survives a restart."""

    def __init__(self, settings: ServiceSettings, triage: Triage, backlog: Backlog, repositories: Repositories) -> None:
        self._settings = settings
        self._triage = triage
        self._backlog = backlog
        self._repositories = repositories

    def run(self, job_id: str, repository_id: int, number: int) -> None:
        """Do the job, and log one line about it."""
        job = self._backlog.start(job_id, repository_id, number)
        if job is None:
            return
        try:
            result = self._update(job)
        except RetryLater as fault:
            _report(job, "postponed", f"waits {fault.seconds:.0f} s: {fault}")
            self._backlog.postpone(job, fault.seconds, str(fault))
        except Transient as fault:
            self.retry(job, str(fault))
        except Permanent as fault:
            _report(job, "dropped", f"dropped: {fault}", logging.WARNING)
            self._backlog.finish(job)
        except sa.exc.SQLAlchemyError:
            raise  # Nothing can be recorded now. Housekeeping retries the job once the database is back.
        except Exception as error:
            log.exception("%s: unexpected error", job.task.issue)
            self.retry(job, f"unexpected {type(error).__name__}")
        else:
            for family in result.families:
                metrics.findings.labels(family).inc()
            for seconds in result.waited:
                metrics.time_to_answer.observe(seconds)
            _report(job, "done", result.summary)
            self._backlog.finish(job)

    def retry(self, job: Job, reason: str) -> None:
        """Count a failed attempt, and try again later if any are left."""
        failures, attempts = job.task.failures + 1, self._settings.triage_attempts
        if failures >= attempts:
            self.give_up(job, f"{reason} (attempt {failures} of {attempts})")
            return
        delay = retry_delay(self._settings.triage_retry_seconds, failures)
        line = f"attempt {failures} of {attempts} failed, next in {delay:.1f} s: {reason}"
        _report(job, "retried", line, logging.WARNING)
        self._backlog.postpone(Job(job.id, replace(job.task, failures=failures)), delay, reason)

    def give_up(self, job: Job, reason: str) -> None:
        """Leave the job failed, where an operator will see it."""
        _report(job, "failed", f"gave up: {reason}. Redeliver or /diagnose runs it again.", logging.ERROR)
        self._backlog.give_up(job, reason)

    def _update(self, job: Job) -> Result:
        issue, opened_at = job.task.issue, job.task.opened_at
        # Noted before any request, so that catch-up knows the repository even if GitHub refuses this job.
        since = self._repositories.note(issue.repository)
        if opened_at is not None and (since is None or opened_at < since) and self._triage.is_live(issue.repository):
            since = self._repositories.note(issue.repository, opened_at)
        return self._triage.update(issue, as_datetime(since))


def _report(job: Job, result: str, line: str, level: int = logging.INFO) -> None:
    metrics.jobs.labels(result).inc()
    log.log(level, "%s: %s", job.task.issue, line)
