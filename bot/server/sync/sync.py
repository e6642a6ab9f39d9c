"""Brings one repository's stored threads up to date, in steps after any of which it can be stopped and resumed."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from bot.github.client import Api
from bot.github.graphql.client import BadCursor
from bot.github.graphql.comments import COMMENTS_A_REQUEST, visible_comments
from bot.github.graphql.nodes import Overview
from bot.github.graphql.threads import THREADS_A_REQUEST, Kind, ThreadSource, Totals, WholeThread
from bot.history.batches import batches
from bot.history.store import HistoryStore
from bot.history.thread_store import ThreadStore
from bot.server.feedback.store import AnsweredIssue, AnswerStore
from bot.server.sync.conversion import answers_in, stored_thread

# Reactions and hidden comments do not count as a change of their thread, so all is read again this often.
REREAD_SECONDS = 7 * 24 * 3600
# A change that is made as we read may carry the same second as the last one that we saw, or be listed a little late.
_OVERLAP_SECONDS = 5


class ListProgress(BaseModel):
    """How far the issues, or the discussions, have been read."""

    # Every change before this time is stored.
    since: float = 0
    # A walk that is under way: its place in the list, what `since` becomes at its end, and how much it has read.
    cursor: str | None = None
    next_since: float = 0
    read: int = 0
    # When the last walk of the whole list began.
    reread_at: float = 0
    # GitHub's count less ours, when the two lists were last compared. Some threads are counted and never shown.
    # None has them compared again.
    unlisted: int | None = 0

    def start_over(self, now: float) -> None:
        if self.reread_at:
            self.unlisted = None
        self.since, self.reread_at = 0, now


class Progress(BaseModel):
    """What a history's row keeps for the next sync."""

    lists: dict[Kind, ListProgress] = {}
    # A first reading has just seen every comment.
    fixes_checked_at: float = Field(default_factory=time.time)
    finished_at: float = 0


@dataclass(frozen=True, slots=True)
class Step:
    """Work that is now stored: so many of a total, if that is known."""

    what: str
    done: int
    total: int | None


class Sync:
    """One run over one repository. `logins` are those under which our answers may have been posted."""

    def __init__(
        self,
        api: Api,
        store: HistoryStore,
        overview: Overview,
        logins: Collection[str],
        give_way: Callable[[], object] = lambda: None,
    ) -> None:
        history = store.open(overview.name_with_owner, overview.database_id)
        store.set_public(history, overview.is_public)
        self.history = history
        self._api = api
        self._store = store
        self._has_discussions = overview.has_discussions_enabled
        self._logins = logins
        self._source = ThreadSource(api, history.name)
        self._threads = ThreadStore(store.engine, history, give_way)
        self._answers = AnswerStore(store.engine)
        self._progress = Progress.model_validate_json(history.progress)
        self.changed = 0
        self.removed = 0
        # The kinds of thread that our credentials may not read.
        self.forbidden: set[Kind] = set()

    def run(self, *, check_fixes_every: float = 0) -> Iterator[Step]:
        """Read what has changed, and remove what has gone."""
        for done in self._threads.rebuild_outdated():
            yield Step("entries of another release", done, None)
        yield from self._sync_list("issue", enabled=True)
        yield from self._sync_list("discussion", enabled=self._has_discussions)
        if time.time() - self._progress.fixes_checked_at >= check_fixes_every:
            self._check_fixes()
        yield from self._read_by_id(self._threads.stale())
        self._progress.finished_at = time.time()
        self._save_progress()

    def read_latest(self) -> None:
        """Read one page of the issues that changed since the last run, and leave the rest to the next."""
        progress = self._progress.lists.get("issue", ListProgress())
        began = time.time()
        self._save(self._source.changed_since("issue", max(progress.since, progress.next_since), None).threads, began)

    def _sync_list(self, kind: Kind, *, enabled: bool) -> Iterator[Step]:
        progress = self._progress.lists.setdefault(kind, ListProgress())
        if enabled and progress.cursor:
            yield from self._walk(kind, progress)
        began = time.time()
        totals = self._source.totals(kind) if enabled else None
        if totals is None:
            self._forget_list(kind)
            if enabled:
                self.forbidden.add(kind)
            return
        if began - progress.reread_at > REREAD_SECONDS:
            progress.start_over(began)
        if totals.changed_at >= progress.since:
            progress.next_since = min(totals.changed_at + 1, began - _OVERLAP_SECONDS)
            progress.read = 0
            yield from self._walk(kind, progress)
        if not self._counts_agree(kind, totals):
            yield from self._compare_lists(kind, progress)

    def _walk(self, kind: Kind, progress: ListProgress) -> Iterator[Step]:
        """Newest first, so that half an index is the more useful half. What changes meanwhile is the next walk's."""
        while True:
            began = time.time()
            try:
                page = self._source.changed_since(kind, progress.since, progress.cursor)
            except BadCursor:
                progress.cursor = None
                self._save_progress()
                raise
            self._save(page.threads, began)
            progress.cursor = page.cursor
            progress.read += len(page.threads)
            if page.cursor is None:
                progress.since = progress.next_since
            self._save_progress()
            yield Step(f"{kind}s", progress.read, page.total)
            if page.cursor is None:
                return

    def _counts_agree(self, kind: Kind, totals: Totals) -> bool:
        """GitHub lists no deletions, but after a walk a count that differs from ours gives them away."""
        return totals.count - self._threads.count(kind) == self._progress.lists[kind].unlisted

    def _compare_lists(self, kind: Kind, progress: ListProgress) -> Iterator[Step]:
        # A thread that was opened during the walk is a cheaper explanation.
        totals = self._source.totals(kind)
        if totals is None or self._counts_agree(kind, totals):
            return
        stored = self._threads.numbers(kind)
        listed = self._source.numbers(kind)
        self._remove(stored - listed.keys())
        yield from self._read_by_id({number: listed[number] for number in listed.keys() - stored})
        progress.unlisted = totals.count - self._threads.count(kind)
        self._save_progress()

    def _forget_list(self, kind: Kind) -> None:
        """What was read from GitHub can no longer be kept true, so it goes."""
        if self._progress.lists.pop(kind) != ListProgress():
            self._remove(self._threads.numbers(kind))
            self._save_progress()

    def _check_fixes(self) -> None:
        """A comment that is hidden as spam must not stay the fix that we link to."""
        fixes = self._threads.fixes()
        for batch in batches(fixes, COMMENTS_A_REQUEST):
            if gone := set(batch) - visible_comments(self._api, batch):
                self._threads.mark_stale([fixes[node_id] for node_id in gone])
        self._progress.fixes_checked_at = time.time()
        self._save_progress()

    def _read_by_id(self, node_ids: Mapping[int, str]) -> Iterator[Step]:
        done = 0
        for batch in batches(node_ids, THREADS_A_REQUEST):
            began = time.time()
            found = self._source.threads([node_ids[number] for number in batch])
            self._save([whole for whole in found if whole.node.repository.database_id == self.history.github_id], began)
            self._threads.mark_fresh(batch, began)
            done += len(batch)
            yield Step("single threads", done, len(node_ids))

    def _save(self, found: Sequence[WholeThread], read_at: float) -> None:
        self.changed += self._threads.save([stored_thread(self.history.name, whole) for whole in found], read_at)
        issues = [
            AnsweredIssue(whole.node.number, whole.node.title, whole.node.url, answers_in(whole, self._logins))
            for whole in found
        ]
        self._answers.record(self.history, issues, read_at)

    def _remove(self, numbers: Collection[int]) -> None:
        self._answers.forget(self.history, numbers)
        self._threads.remove(numbers)
        self.removed += len(numbers)

    def _save_progress(self) -> None:
        self._store.set_progress(self.history, self._progress.model_dump_json())
