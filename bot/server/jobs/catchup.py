"""Finds the issues and commands whose deliveries never arrived. GitHub does not send them again."""

import logging
import threading
import time
from datetime import UTC, datetime

import sqlalchemy as sa

from bot.github.errors import GitHubError, Permanent
from bot.github.refs import IssueRef, Repository
from bot.history.index.batches import batches
from bot.history.index.store import HistoryStore
from bot.server import metrics
from bot.server.jobs.backlog import Backlog, Priority, Task
from bot.server.jobs.queue import Queue
from bot.server.settings import ServiceSettings
from bot.server.storage.repositories import Record, Repositories, as_datetime
from bot.triage.discovery import missed_issues, served_repositories
from bot.triage.update import Triage

log = logging.getLogger(__name__)

BATCH = 200
# Each scan reaches back into the last, in case our clock is ahead of GitHub's or its lists lag.
LONGEST_OVERLAP = 60


class CatchUp:
    """Queues a job for each issue that has changed since its repository was last scanned, and then a sync."""

    def __init__(
        self, settings: ServiceSettings, triage: Triage, store: HistoryStore, backlog: Backlog, queue: Queue
    ) -> None:
        self._settings = settings
        self._triage = triage
        self._store = store
        self._repositories = Repositories(store.engine)
        self._backlog = backlog
        self._queue = queue
        self._starting = True

    def run(self, stopping: threading.Event) -> None:
        """Scan every repository once. One that fails keeps its place, and is tried again next time."""
        listed = self._discover()
        starting, self._starting = self._starting, False
        recently = time.time() - self._settings.triage_catch_up_seconds / 2
        for record in self._repositories.records():
            if stopping.is_set():
                return
            if not self._settings.serves(record.repository.name):
                continue
            if not starting and (record.scanned_until or 0) >= recently:
                continue  # Another process has just done it.
            try:
                self._scan_or_drop(record, unlisted=listed is not None and record.repository.id not in listed)
            except sa.exc.SQLAlchemyError:
                raise
            except Exception as error:
                metrics.scans.labels("failed").inc()
                unexpected = not isinstance(error, GitHubError)
                log.warning("%s: catch-up failed: %s", record.repository.name, error, exc_info=unexpected)
            self._queue.add_sync(record.repository.id)

    def _discover(self) -> set[int] | None:
        """Note the repositories that we serve. Returns the ids of an App's, or None where there is no such list."""
        try:
            listed = served_repositories(self._triage.github)
        except GitHubError as error:
            log.warning("catch-up cannot list the repositories, and scans those that it knows: %s", error)
            return None
        for repository in listed:
            self._repositories.note(repository)
        return {repository.id for repository in listed} if self._triage.github.is_app else None

    def _scan_or_drop(self, record: Record, *, unlisted: bool) -> None:
        if unlisted and self._remove_uninstalled(record):
            return
        try:
            self._scan(record)
        except Permanent:
            if not self._remove_uninstalled(record):
                raise
        else:
            metrics.scans.labels("done").inc()

    def _remove_uninstalled(self, record: Record) -> bool:
        """Drop a repository that is gone. GitHub is asked about it: any other request may fail for its own reasons."""
        repository = record.repository
        if not self._triage.github.is_gone(repository):
            return False
        self._repositories.remove(record)
        if history := self._store.of_repository(repository.name, repository.id):
            self._store.drop(history)
        log.warning("%s: dropped with its index: it is deleted, or no longer open to us", repository.name)
        return True

    def _scan(self, record: Record) -> None:
        repository, began = record.repository, time.time()
        since = record.served_since
        if self._settings.triage_since:
            since = self._settings.triage_since.timestamp()
        # A scan counts only for the start of service that it was made under, and a dry run has none.
        served_since = None
        if since is not None and self._triage.is_live(repository):
            served_since = since
        found: list[IssueRef] = []
        try:
            for issue in missed_issues(self._triage, repository, self._mark(record, served_since), as_datetime(since)):
                found.append(issue)
        finally:  # A list that fails must not cost us what the ones before it showed.
            self._enqueue(repository, found)
        self._repositories.mark_scanned(repository, began, served_since)

    def _mark(self, record: Record, served_since: float | None) -> datetime:
        """The time up to which earlier scans have covered the repository."""
        if record.scanned_until is None or record.scanned_for != served_since:
            return datetime.fromtimestamp(0, UTC)
        overlap = min(self._settings.triage_catch_up_seconds, LONGEST_OVERLAP)
        return datetime.fromtimestamp(record.scanned_until - overlap - 1, UTC)  # GitHub's times are whole seconds.

    def _enqueue(self, repository: Repository, issues: list[IssueRef]) -> None:
        for batch in batches(issues, BATCH):
            self._backlog.add([Task(issue, Priority.CAUGHT_UP) for issue in batch])
        if issues:
            log.info("%s: catch-up queued %d issues", repository.name, len(issues))
            self._queue.wake()
