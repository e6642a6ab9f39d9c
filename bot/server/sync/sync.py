"""Brings one repository's stored threads up to date, in steps after any of which it can be stopped and resumed."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from bot.github.client import ACTIONS_LOGIN, Api
from bot.github.graphql.client import BadCursor
from bot.github.graphql.nodes import Connection, ListedThread, RepositoryNode
from bot.github.graphql.threads import THREADS_A_REQUEST, Kind, ThreadSource, WholeThread, read_threads
from bot.github.refs import Repository
from bot.history.index.store import HistoryStore
from bot.history.index.thread_store import StoredThread, ThreadStore
from bot.server.feedback.store import AnsweredIssue, AnswerStore
from bot.server.storage.repositories import Repositories
from bot.triage.past import past_thread
from bot.triage.thread.feedback import Answer, read_answers
from bot.triage.update import Triage

# Hiding a comment does not count as a change of its thread, so all is read again this often.
REREAD_SECONDS = 7 * 24 * 3600
# A change that is made as we read may carry the same second as the last one that we saw, or be listed a little late.
_OVERLAP_SECONDS = 5
_MOST_FAILED_SHOWN = 10


class ListProgress(BaseModel):
    """How far the issues, or the discussions, have been read."""

    # Every change before this time is stored, but for those of the `failed` threads.
    since: float = 0
    # The node ids of the threads that GitHub failed to load, by number. Each sync asks for them again.
    failed: dict[int, str] = {}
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


class SyncProgress(BaseModel):
    """What a history's row keeps for the next sync."""

    lists: dict[Kind, ListProgress] = {}
    finished_at: float = 0


@dataclass(frozen=True, slots=True)
class SyncStep:
    """How many threads a walk has stored, and of how many if it reads them all."""

    kind: Kind
    done: int
    total: int | None


class Sync:
    """One run over one repository. `login` is ours."""

    def __init__(self, source: ThreadSource, store: HistoryStore, repository: RepositoryNode, login: str) -> None:
        self.history = store.open(repository.name, repository.id)
        store.set_public(self.history, repository.is_public)
        self._source = source
        self._store = store
        self._has_discussions = repository.has_discussions_enabled
        # A maintainer who runs `index` with a token of their own wants the feedback on the Action's answers.
        self._logins = {login.lower(), ACTIONS_LOGIN}
        self._threads = ThreadStore(store.engine, self.history)
        self._answers = AnswerStore(store.engine)
        self._progress = SyncProgress.model_validate_json(self.history.progress)
        self.changed = 0
        self.removed = 0
        # The kinds of thread that our credentials may not read.
        self.forbidden: set[Kind] = set()

    @property
    def failed(self) -> list[int]:
        """The numbers of the threads that GitHub failed to load. Their stored copies are as they were."""
        return sorted(number for progress in self._progress.lists.values() for number in progress.failed)

    @property
    def points(self) -> int:
        """What this run has cost of GraphQL's hourly limit."""
        return self._source.client.points

    def describe_failed(self) -> str:
        shown = ", ".join(f"#{number}" for number in self.failed[:_MOST_FAILED_SHOWN])
        return f"GitHub failed to load {len(self.failed)} of the threads ({shown}). The next run asks for them again."

    def run(self) -> Iterator[SyncStep]:
        """Read what has changed, and remove what has gone."""
        yield from self._sync_list("issue")
        if self._has_discussions:
            yield from self._sync_list("discussion")
        else:
            self._forget_list("discussion")
        self._progress.finished_at = time.time()
        self._save_progress()

    def read_latest(self) -> None:
        """Read the issues that changed last, as many as one request brings, and leave the rest to the next run."""
        progress = self._progress.lists.setdefault("issue", ListProgress())
        if page := self._source.last_changed("issue"):
            latest = page.items[:THREADS_A_REQUEST]
            self._read("issue", _changed_since(latest, max(progress.since, progress.next_since)))

    def read_thread(self, number: int) -> None:
        """Read one thread. GitHub does not promise that a pin, or an edit of a comment, counts as its change."""
        began = time.time()
        self._save(list(read_threads(self._source.api, [(self.history.name, number)]).values()), began)

    def _sync_list(self, kind: Kind) -> Iterator[SyncStep]:
        progress = self._progress.lists.setdefault(kind, ListProgress())
        if progress.cursor:
            yield from self._walk(kind, self._next_page(kind, progress.cursor))
        began = time.time()
        page = self._source.last_changed(kind)
        if page is None:
            self.forbidden.add(kind)
            self._forget_list(kind)
            return
        if began - progress.reread_at > REREAD_SECONDS:
            progress.start_over(began)
        if _changed_since(page.items, progress.since):
            progress.next_since = min(page.items[0].updated_at.timestamp() + 1, began - _OVERLAP_SECONDS)
            progress.read = 0
            yield from self._walk(kind, page)
        self._read(kind, dict(progress.failed))
        if not self._counts_agree(kind, page):
            self._compare_lists(kind)

    def _walk(self, kind: Kind, page: Connection[ListedThread]) -> Iterator[SyncStep]:
        """Newest first, so that half an index is the more useful half. What changes meanwhile is the next walk's."""
        progress = self._progress.lists[kind]
        total = None if progress.since else page.total_count
        while True:
            changed = _changed_since(page.items, progress.since)
            self._read(kind, changed)
            progress.read += len(changed)
            progress.cursor = page.next_cursor if len(changed) == len(page.items) else None
            if progress.cursor is None:
                progress.since = progress.next_since
            self._save_progress()
            yield SyncStep(kind, progress.read, total)
            if progress.cursor is None:
                return
            page = self._next_page(kind, progress.cursor)

    def _next_page(self, kind: Kind, cursor: str) -> Connection[ListedThread]:
        try:
            return self._source.changed_before(kind, cursor)
        except BadCursor:
            self._progress.lists[kind].cursor = None
            self._save_progress()
            raise

    def _counts_agree(self, kind: Kind, page: Connection[ListedThread]) -> bool:
        """GitHub lists no deletions, but after a walk a count that differs from ours gives them away."""
        return page.total_count - self._threads.count(kind) == self._progress.lists[kind].unlisted

    def _compare_lists(self, kind: Kind) -> None:
        # A thread that was opened during the walk is a cheaper explanation.
        page = self._source.last_changed(kind)
        if page is None or self._counts_agree(kind, page):
            return
        stored = self._threads.numbers(kind)
        listed = self._source.node_ids(kind)
        self._remove(stored - listed.keys())
        self._read(kind, {number: listed[number] for number in listed.keys() - stored})
        self._progress.lists[kind].unlisted = page.total_count - self._threads.count(kind)
        self._save_progress()

    def _forget_list(self, kind: Kind) -> None:
        """What was read from GitHub can no longer be kept true, so it goes."""
        if self._progress.lists.pop(kind, ListProgress()) != ListProgress():
            self._remove(self._threads.numbers(kind))

    def _read(self, kind: Kind, node_ids: Mapping[int, str]) -> None:
        """Read these threads whole and store them, and note those that GitHub fails to load."""
        failed = self._progress.lists[kind].failed
        numbers = {node_id: number for number, node_id in node_ids.items()}
        while numbers:
            began = time.time()
            batch = self._source.read(kind, list(numbers))
            self._save([each for each in batch.threads if each.thread.repository.id == self.history.github_id], began)
            for node_id in batch.ids:
                number = numbers.pop(node_id)
                if node_id in batch.failed:
                    failed[number] = node_id
                else:
                    failed.pop(number, None)

    def _save(self, found: Sequence[WholeThread], read_at: float) -> None:
        stored, issues = [], []
        for whole in found:
            thread = whole.thread
            updated_at = thread.updated_at.timestamp()
            stored.append(StoredThread(thread=past_thread(self._source.api, whole), updated_at=updated_at))
            issues.append(AnsweredIssue(thread.number, thread.title, thread.html_url, self._answers_in(whole)))
        self.changed += self._threads.save(stored, read_at)
        self._answers.record(self.history, issues, read_at)

    def _answers_in(self, whole: WholeThread) -> list[Answer]:
        if whole.thread.type != "Issue":
            return []
        logins = self._logins.intersection(comment.author for comment in whole.comments)
        return [answer for login in logins for answer in read_answers(whole.thread, whole.comments, login)]

    def _remove(self, numbers: Collection[int]) -> None:
        self._answers.forget(self.history, numbers)
        self._threads.remove(numbers)
        self.removed += len(numbers)

    def _save_progress(self) -> None:
        self._store.set_progress(self.history, self._progress.model_dump_json())


def open_sync(api: Api, store: HistoryStore, repository: Repository, login: str) -> Sync | None:
    """None if the repository is not there for us, or if its name has passed to one with another id."""
    source = ThreadSource(api, repository.name)
    found = source.overview()
    if found is None or found.id != repository.id:
        return None
    return Sync(source, store, found, login)


def open_related_sync(api: Api, store: HistoryStore, name: str, login: str) -> Sync | None:
    """None unless the repository is public. Anyone may name it in a config, so our credentials give no right."""
    source = ThreadSource(api, name)
    repository = source.overview()
    if repository and repository.is_public:
        return Sync(source, store, repository, login)
    history = store.named(name)
    if history is None or history.public_at is None:
        return None
    is_served = history.github_id and Repositories(store.engine).get(history.github_id)
    if is_served:
        store.set_public(history, False)
    else:
        store.drop(history)
    return None


def follow_config(triage: Triage, store: HistoryStore, repository: Repository) -> Sequence[str]:
    """Store which rules the config keeps on, and return the related repositories that it names."""
    policy = triage.policy(repository)
    if policy.broken:
        return ()
    if history := store.with_id(repository.id):
        store.set_enabled_rules(history, policy.config.enabled_rules)
    return policy.config.related_repositories if policy.config.related else ()


def _changed_since(threads: Sequence[ListedThread], since: float) -> dict[int, str]:
    return {thread.number: thread.id for thread in threads if thread.updated_at.timestamp() >= since}
