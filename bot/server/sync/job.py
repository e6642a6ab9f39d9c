"""The server's job that syncs one repository, its related repositories, and the reactions on its answers."""

import logging
import threading
import time
from collections.abc import Iterator

import sqlalchemy as sa

from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.client import Api
from bot.github.errors import GitHubError, Permanent, RetryLater
from bot.github.graphql.client import NoGraphQL
from bot.github.refs import Repository
from bot.history.store import IndexedRepository
from bot.history.thread_store import HistoryDropped, ThreadStore
from bot.server import metrics
from bot.server.feedback.polling import poll_reactions
from bot.server.jobs.worker import retry_delay
from bot.server.settings import ServiceSettings
from bot.server.storage.repositories import Repositories
from bot.server.sync.indexer import Indexer
from bot.server.sync.live import LiveIndex
from bot.server.sync.schedule import DueSync
from bot.server.sync.sync import Progress, Sync
from bot.triage.update import Triage

log = logging.getLogger(__name__)

# A long sync makes way for other repositories this often.
_TURN_SECONDS = 60
# However many events arrive, two syncs of a repository are this far apart.
_SHORTEST_PAUSE = 5
_CHECK_FIXES_SECONDS = 3600
_NO_GRAPHQL_PAUSE = 24 * 3600


class SyncJob:
    """Like an issue's job, it never waits out a fault, and is safe to repeat from its start."""

    def __init__(
        self,
        settings: ServiceSettings,
        triage: Triage,
        index: LiveIndex,
        repositories: Repositories,
        stopping: threading.Event,
    ) -> None:
        self._settings = settings
        self._triage = triage
        self._index = index
        self._repositories = repositories
        self._stopping = stopping
        self._indexer = Indexer(triage.github, index.store, index.give_way)
        self._interval = settings.triage_catch_up_seconds
        self._no_graphql: LockedTTLCache[int, bool] = LockedTTLCache(4096, _NO_GRAPHQL_PAUSE)

    def run(self, repository_id: int) -> None:
        """Take one turn at the repository's sync, and plan the next."""
        schedule = self._index.schedule
        due = schedule.begin(repository_id)
        if due is None:
            return
        try:
            finished = self._take_turn(due.repository)
        except RetryLater as error:
            log.info("%s: the index waits %.0f s: %s", due.repository.name, error.seconds, error)
            self._postpone(due, error.seconds)
        except NoGraphQL as error:
            log.info("%s: not indexed: %s", due.repository.name, error)
            self._no_graphql.put(repository_id, True)
            self._postpone(due, 0)
        except sa.exc.SQLAlchemyError:
            raise  # Nothing can be recorded now. Housekeeping has another job queued once the database is back.
        except Exception as error:
            self._retry(due, error)
        else:
            if finished:
                schedule.finish(due, next_in=self._interval, pause=min(self._interval, _SHORTEST_PAUSE))
                metrics.syncs.labels("done").inc()
            else:
                self._postpone(due, 0)
        self._forget_if_dropped(repository_id)
        self._index.wake()

    def _forget_if_dropped(self, repository_id: int) -> None:
        """A repository that was dropped during this turn may have got an index again from it."""
        if self._repositories.get(repository_id):
            return
        if history := self._index.store.with_id(repository_id):
            self._index.store.drop(history)

    def _postpone(self, due: DueSync, seconds: float) -> None:
        self._index.schedule.postpone(due, seconds)
        metrics.syncs.labels("postponed").inc()

    def _retry(self, due: DueSync, error: Exception) -> None:
        first = self._interval if isinstance(error, Permanent) else self._settings.triage_retry_seconds
        delay = retry_delay(first, min(due.failures + 1, 30))
        unexpected = not isinstance(error, GitHubError | HistoryDropped)
        log.warning("%s: indexing failed, next in %.0f s: %s", due.repository.name, delay, error, exc_info=unexpected)
        self._index.schedule.postpone(due, delay, failed=True)
        metrics.syncs.labels("failed").inc()

    def _take_turn(self, repository: Repository) -> bool:
        """False if there is more to do."""
        if not self._settings.serves(repository.name):
            return True
        deadline = time.monotonic() + _TURN_SECONDS
        for _ in self._steps(repository):
            out_of_time = time.monotonic() > deadline
            if out_of_time or self._stopping.is_set():
                return False
        return True

    def _steps(self, repository: Repository) -> Iterator[object]:
        store = self._index.store
        # First, because an index that was made from an export needs this even where there is no GraphQL.
        if history := store.named(repository.name):
            yield from ThreadStore(store.engine, history, self._index.give_way).rebuild_outdated()
        api = self._triage.github.api(repository)
        if self._no_graphql.get(repository.id):
            self._follow_config(api, repository)
            return
        sync = self._indexer.open(api, repository.name, repository.id)
        if sync is None:
            # Catch-up drops it if it is gone for good.
            if history := store.with_id(repository.id):
                store.set_public(history, False)
            return
        config = self._triage.policy(repository).config
        store.set_enabled_rules(sync.history, config.enabled_rules)
        yield from poll_reactions(api, self._index.answers, sync.history, self._interval / 2)
        yield from self._run(sync)
        if config.related:
            for name in config.related_repositories:
                yield from self._sync_related(api, name)

    def _follow_config(self, api: Api, repository: Repository) -> None:
        """All that REST alone can do: note the enabled rules, and which of the siblings' exports may be shown."""
        store, config = self._index.store, self._triage.policy(repository).config
        if history := store.with_id(repository.id):
            store.set_enabled_rules(history, config.enabled_rules)
        for sibling in filter(None, map(store.named, config.related_repositories)):
            store.set_public(sibling, _is_public(api, sibling))

    def _sync_related(self, api: Api, name: str) -> Iterator[object]:
        history = self._index.store.named(name)
        if history and time.time() - Progress.model_validate_json(history.progress).finished_at < self._interval / 2:
            return
        sync = self._indexer.open_related(api, name)
        if sync and sync.history.github_id:
            self._index.library.register(name, sync.history.github_id)
            yield from self._run(sync)

    def _run(self, sync: Sync) -> Iterator[object]:
        try:
            yield from sync.run(check_fixes_every=min(12 * self._interval, _CHECK_FIXES_SECONDS))
        finally:
            if sync.changed or sync.removed:
                log.info("%s: indexed %d threads, and removed %d", sync.history.name, sync.changed, sync.removed)


def _is_public(api: Api, history: IndexedRepository) -> bool:
    try:
        repository = api.get(f"/repos/{history.name}").read(models.REPOSITORY)
    except Permanent:
        return False
    return history.github_id in (None, repository.id) and not repository.private
