"""The server's index: what deliveries and jobs tell it, and the chore that keeps this process's copy current."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TypeVar

import sqlalchemy as sa
from dbos import DBOSClient

from bot.github import models
from bot.github.refs import Repository
from bot.history.index import SearchIndex
from bot.history.store import HistoryStore, IndexedRepository
from bot.history.thread_store import HistoryDropped, ThreadStore
from bot.server.feedback.store import AnsweredIssue, AnswerStore
from bot.server.sync.changes import Change
from bot.server.sync.conversion import stored_issue
from bot.server.sync.schedule import Schedule
from bot.triage.update import Result

# How soon another process's writes are noticed.
_LOOK_SECONDS = 1
# Indexing waits this long for the jobs at each thread. Under constant load it is slow, but not starved.
_LONGEST_WAIT = 0.2
_ISSUES_A_ROUND = 20
# An answer is not revised for a link, so jobs wait this long, once, for an index that is stored but not yet loaded.
_FIRST_LOAD_SECONDS = 3

Item = TypeVar("Item")


class LiveIndex:
    """Deliveries and jobs only leave notes in memory. A note that is lost costs nothing that the next sync misses."""

    def __init__(self, engine: sa.Engine, client: DBOSClient, on_queued: Callable[[], None]) -> None:
        self.store = HistoryStore(engine)
        self.answers = AnswerStore(engine)
        self.library = SearchIndex(self.store)
        self.schedule = Schedule(engine, client)
        self._on_queued = on_queued
        self._changes: deque[Change] = deque(maxlen=10_000)
        self._issues: deque[tuple[IndexedRepository, models.Issue]] = deque(maxlen=500)
        self._woken = threading.Event()
        self._jobs = 0
        self._job_ended = threading.Condition()
        self._refreshed = threading.Condition()
        # By history id.
        self._load_deadlines: dict[str, float] = {}

    def muted_rules(self, repository: Repository) -> frozenset[str]:
        return self.answers.muted_rules(repository.id)

    def note(self, change: Change) -> None:
        """Take a delivery's news, without blocking."""
        self._changes.append(change)
        self.wake()

    @contextmanager
    def answering(self, repository: Repository) -> Iterator[None]:
        """Hold indexing back while an issue's job runs: they share one interpreter."""
        self.library.register(repository.name, repository.id)
        self._wait_for_first_load(repository)
        with self._job_ended:
            self._jobs += 1
        try:
            yield
        finally:
            with self._job_ended:
                self._jobs -= 1
                self._job_ended.notify_all()

    def give_way(self) -> None:
        with self._job_ended:
            self._job_ended.wait_for(lambda: not self._jobs, _LONGEST_WAIT)

    def record(self, repository: Repository, result: Result, read_at: float) -> None:
        """Keep what a job has read: the answers on its issue, and the issue itself if the index lacks it."""
        issue = result.issue
        if issue is None or issue.pull_request:
            return
        history = self.store.with_id(repository.id) or self.store.open(repository.name, repository.id)
        if result.answers is not None:
            answered = AnsweredIssue(issue.number, issue.title, issue.html_url, result.answers)
            with suppress(HistoryDropped):
                self.answers.record(history, [answered], read_at)
        # Where nothing was ever indexed there may be no GraphQL, and nothing would keep this issue's entry true.
        if history.was_indexed:
            self._issues.append((history, issue))
            self.wake()

    def wake(self) -> None:
        self._woken.set()

    def keep_current(self) -> None:
        """Store the notes, load what any process has written, queue the syncs that are due, and wait for more."""
        self._woken.clear()
        try:
            self._store_notes()
            self.library.refresh()
            with self._refreshed:
                self._refreshed.notify_all()
            if self.schedule.queue_due():
                self._on_queued()
        finally:
            if not self._issues:
                self._woken.wait(_LOOK_SECONDS)

    def _wait_for_first_load(self, repository: Repository) -> None:
        if self.library.has_loaded(repository.name):
            return
        history = self.store.named(repository.name)
        if history is None or not history.revision:
            return
        deadline = self._load_deadlines.setdefault(history.id, time.monotonic() + _FIRST_LOAD_SECONDS)
        self.wake()
        with self._refreshed:
            self._refreshed.wait_for(lambda: self.library.has_loaded(repository.name), deadline - time.monotonic())

    def _store_notes(self) -> None:
        for change in dict.fromkeys(_drain(self._changes)):
            with suppress(HistoryDropped):
                self._apply(change)
        for history, issue in islice(_drain(self._issues), _ISSUES_A_ROUND):
            with suppress(HistoryDropped):
                threads = ThreadStore(self.store.engine, history, self.give_way)
                threads.note_opening_post(stored_issue(history.name, issue))

    def _apply(self, change: Change) -> None:
        # An index that was made from an export is known by its name alone.
        history = self.store.with_id(change.repository_id) or self.store.named(change.repository_name)
        if history is None or history.github_id not in (None, change.repository_id):
            return
        threads = ThreadStore(self.store.engine, history)
        numbers = [change.number] if change.number else []
        match change.effect:
            case "privatized":
                self.store.set_public(history, False)
                # A sync that is under way may still store the old answer.
                self.schedule.hasten(change.repository_id)
            case "removed":
                self.answers.forget(history, numbers)
                threads.remove(numbers)
            case "changed":
                if change.number and change.deleted_comment_id:
                    threads.remove_comment(change.number, change.deleted_comment_id)
                threads.mark_stale(numbers)
                self.schedule.hasten(change.repository_id)


def _drain(notes: deque[Item]) -> Iterator[Item]:
    while notes:
        yield notes.popleft()
