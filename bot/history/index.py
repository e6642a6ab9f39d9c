"""The stored histories as one search index in this process, and the rule on who may see which."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from bot.diagnosis.related import RelatedThread
from bot.history.entries import Entry, Query
from bot.history.store import HistoryStore, IndexedRepository
from bot.history.thread_store import ThreadStore

if TYPE_CHECKING:
    from bot.history.search import ThreadIndex


class SearchIndex:
    """Answers from whatever is loaded, and never waits for the database. One thread at a time calls `refresh`."""

    def __init__(self, store: HistoryStore) -> None:
        self._store = store
        self._index: ThreadIndex | None = None
        # Replaced, never changed, so that `find` needs no lock.
        self._histories: tuple[IndexedRepository, ...] = ()
        # The revision that is loaded, by history id.
        self._revisions: dict[str, int] = {}
        self._github_ids: dict[str, int] = {}

    def __len__(self) -> int:
        return 0 if self._index is None else len(self._index)

    def register(self, name: str, github_id: int) -> None:
        """Say which repository has this name. The store may not know yet of a rename, or of a name used again."""
        self._github_ids[name.lower()] = github_id

    def has_loaded(self, name: str) -> bool:
        history = self._history_of(name)
        return history is not None and history.id in self._revisions

    def find(self, query: Query, repositories: Sequence[str] | None = None) -> tuple[RelatedThread, ...]:
        """Earlier threads of the query's own repository, and of those others that are known to be public."""
        if self._index is None:
            return ()
        own = self._history_of(query.repository)
        others = [self._history_of(name) for name in repositories or ()]
        names = {history.name for history in others if history and history.is_public}
        if own:
            names.add(own.name)
        if not names:
            return ()
        if own is None:
            return self._index.find(query, sorted(names))
        found = self._index.find(query.model_copy(update={"repository": own.name}), sorted(names))
        return tuple(_renamed(thread, own.name, query.repository) for thread in found)

    def refresh(self, names: Collection[str] | None = None) -> None:
        """Load what any process has written since the last call: of the repositories named, or else of all."""
        wanted = None if names is None else {name.lower() for name in names}
        present = tuple(history for history in self._store.all() if wanted is None or history.lower_name in wanted)
        identities = {(history.id, history.name) for history in present}
        for history in self._histories:
            if (history.id, history.name) not in identities:
                self._unload(history)
        self._histories = present
        for history in present:
            if history.revision > self._revisions.get(history.id, 0):
                self._load(history)

    def close(self) -> None:
        if self._index is not None:
            self._index.close()

    def _history_of(self, name: str) -> IndexedRepository | None:
        github_id = self._github_ids.get(name.lower())
        for history in self._histories:
            if github_id is not None and history.github_id is not None:
                if history.github_id == github_id:
                    return history
            elif history.lower_name == name.lower():
                return history
        return None

    def _load(self, history: IndexedRepository) -> None:
        if self._index is None:
            # The search engine is large, and a server with no history has no need of it.
            from bot.history.search import ThreadIndex

            self._index = ThreadIndex()
        changes = ThreadStore(self._store.engine, history).entries_after(self._revisions.get(history.id, 0))
        for batch in changes:
            entries = []
            for number, text in batch.items():
                if text is None:
                    self._index.remove(history.name, number)
                else:
                    entries.append(Entry.model_validate_json(text).model_copy(update={"repository": history.name}))
            self._index.put(entries)
        self._revisions[history.id] = history.revision

    def _unload(self, history: IndexedRepository) -> None:
        self._revisions.pop(history.id, None)
        if self._index is not None:
            self._index.drop(history.name)


def _renamed(thread: RelatedThread, stored_name: str, name: str) -> RelatedThread:
    """The caller tells its own repository's threads from others' by the name that it gave."""
    if thread.repository != stored_name:
        return thread
    return thread.model_copy(update={"repository": name})
