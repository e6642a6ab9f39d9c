"""The server's job that syncs one repository, its docs, its related repositories, and the reactions on its answers."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa

from bot.github.cache import LockedTTLCache
from bot.github.client import Api
from bot.github.errors import GitHubError, Permanent, RetryLater
from bot.github.graphql.client import NoGraphQL
from bot.github.refs import IssueRef, Repository
from bot.github.repositories import read_repository
from bot.history.index.store import HistoryDropped, HistoryStore, IndexedRepository
from bot.history.index.stored import SearchIndex
from bot.server import metrics
from bot.server.feedback.polling import poll_reactions
from bot.server.feedback.store import AnswerStore
from bot.server.inbox_issue.update import UnusableInbox, update_inbox_issue
from bot.server.jobs.backlog import Backlog, Priority, Task
from bot.server.jobs.queue import Queue
from bot.server.settings import ServiceSettings
from bot.server.storage.database import explain
from bot.server.storage.repositories import Repositories
from bot.server.sync.docs import sync_docs
from bot.server.sync.sync import Sync, SyncProgress, follow_config, open_related_sync, open_sync
from bot.triage.update import Triage

log = logging.getLogger(__name__)

# One sync runs at a time, so a long one goes to the back of the queue this often.
_LONGEST_RUN = 120
_NO_GRAPHQL_PAUSE = 24 * 3600
_REPEAT_LINE_SECONDS = 3600


class SyncJob:
    """Each catch-up scan queues one. So a sync that fails is not retried: the next goes on from where it stopped."""

    def __init__(
        self,
        settings: ServiceSettings,
        triage: Triage,
        store: HistoryStore,
        index: SearchIndex,
        backlog: Backlog,
        queue: Queue,
        stopping: threading.Event,
    ) -> None:
        self._settings = settings
        self._triage = triage
        self._store = store
        self._index = index
        self._backlog = backlog
        self._queue = queue
        self._stopping = stopping
        self._repositories = Repositories(store.engine)
        # What another process or repository has had read this recently is not read again.
        self._recently = settings.triage_catch_up_seconds / 2
        self._no_graphql: LockedTTLCache[int, bool] = LockedTTLCache(4096, _NO_GRAPHQL_PAUSE)
        self._inbox_lines: LockedTTLCache[int, str] = LockedTTLCache(4096, _REPEAT_LINE_SECONDS)

    def run(self, repository_id: int, number: int | None) -> None:
        """Sync the repository, or only the thread with this number."""
        record = self._repositories.get(repository_id)
        if record is None or not self._settings.serves(record.repository.name):
            return
        metrics.syncs.labels(self._attempt(record.repository, number)).inc()
        # A repository that was dropped meanwhile may have got an index again from this job.
        if self._repositories.get(repository_id) is None and (history := self._store.with_id(repository_id)):
            self._store.drop(history)

    def _attempt(self, repository: Repository, number: int | None) -> str:
        """How it ended, as /metrics names it."""
        deadline = time.monotonic() + _LONGEST_RUN
        try:
            for _ in self._steps(repository, number):
                if time.monotonic() > deadline or self._stopping.is_set():
                    self._queue.add_sync(repository.id)
                    return "postponed"
        except RetryLater as error:
            log.info("%s: the index waits %.0f s: %s", repository.name, error.seconds, error)
            return "postponed"
        except NoGraphQL as error:
            log.info("%s: not indexed: %s", repository.name, error)
            self._no_graphql.put(repository.id, True)
            self._queue.add_sync(repository.id)  # For what REST alone can do.
            return "postponed"
        except Exception as error:
            unexpected = not isinstance(error, GitHubError | HistoryDropped | sa.exc.OperationalError)
            log.warning("%s: indexing failed: %s", repository.name, explain(error), exc_info=unexpected)
            return "failed"
        return "done"

    def _steps(self, repository: Repository, number: int | None) -> Iterator[object]:
        api = self._triage.github.api(repository)
        if self._no_graphql.get(repository.id):
            self._check_exports(api, repository)
            return
        login = self._triage.github.login()
        sync = open_sync(api, self._store, repository, login)
        if sync is None:
            # Catch-up drops it if it is gone for good.
            if history := self._store.with_id(repository.id):
                self._store.set_public(history, False)
            return
        if number:
            with self._revisiting_unsaved(repository, sync.history):
                sync.read_thread(number)
            return
        related = follow_config(self._triage, self._store, repository)
        yield from poll_reactions(api, AnswerStore(self._store.engine), sync.history, self._recently)
        with self._revisiting_unsaved(repository, sync.history):
            yield from _logged(sync)
        self._update_inbox_issue(repository)
        for name in related:
            yield from self._sync_related(api, name, login)
        yield from sync_docs(self._triage, self._store, repository, partial(log.warning, "%s: %s", repository.name))

    @contextmanager
    def _revisiting_unsaved(self, repository: Repository, history: IndexedRepository) -> Iterator[None]:
        """Queue the issues whose replies link to an answer that the block finds to be saved no more."""
        before = self._index.saved_answers(history)
        try:
            yield
        finally:
            unsaved = {number for number, _ in before - self._index.saved_answers(history)}
            if numbers := AnswerStore(self._store.engine).linking_to(history, unsaved):
                issues = (IssueRef(repository=repository, number=number) for number in numbers)
                self._backlog.add([Task(issue, Priority.CAUGHT_UP) for issue in issues])
                self._queue.wake()

    def _update_inbox_issue(self, repository: Repository) -> None:
        """The next sync tries again. A line that each would repeat is logged once an hour."""
        try:
            level, line = logging.INFO, update_inbox_issue(self._triage, self._store, repository)
        except UnusableInbox as error:
            level, line = logging.WARNING, f"{repository.name}: {error}"
        except GitHubError as error:
            level, line = logging.WARNING, f"{repository.name}: the inbox issue was not updated: {error}"
        if line and line != self._inbox_lines.get(repository.id):
            log.log(level, "%s", self._inbox_lines.put(repository.id, line))

    def _check_exports(self, api: Api, repository: Repository) -> None:
        """All that REST alone can do: follow the config, and learn which related exports may be shown."""
        for name in follow_config(self._triage, self._store, repository):
            if history := self._store.named(name):
                self._store.set_public(history, _is_public(api, history))

    def _sync_related(self, api: Api, name: str, login: str) -> Iterator[object]:
        history = self._store.named(name)
        if history and time.time() - SyncProgress.model_validate_json(history.progress).finished_at < self._recently:
            return
        sync = open_related_sync(api, self._store, name, login)
        if sync and sync.history.github_id:
            self._index.register(name, sync.history.github_id)
            yield from _logged(sync)


def _logged(sync: Sync) -> Iterator[object]:
    name = sync.history.name
    try:
        yield from sync.run()
    finally:
        if sync.changed or sync.removed:
            counts = sync.changed, sync.removed, sync.points
            log.info("%s: indexed %d threads, and removed %d, for %d points of GraphQL's limit", name, *counts)
    if sync.failed:
        log.warning("%s: %s", name, sync.describe_failed())


def _is_public(api: Api, history: IndexedRepository) -> bool:
    try:
        repository = read_repository(api, history.name)
    except Permanent:
        return False
    return history.github_id in (None, repository.id) and not repository.private
