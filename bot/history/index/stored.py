"""The search over the stored histories, and the rule on who may see which."""

from collections.abc import Sequence
from dataclasses import replace

from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section
from bot.history.docs.search import find_sections
from bot.history.entries import Query
from bot.history.index.postings import StoredPostings, StoredSections
from bot.history.index.search import SAVED, Search
from bot.history.index.store import HistoryStore, IndexedRepository
from bot.history.index.thread_store import ThreadStore
from bot.history.threads import PastThread
from bot.report.model import Report


class SearchIndex:
    """Reads the database at each search, so it finds whatever any process has stored. Threads may share it."""

    def __init__(self, store: HistoryStore) -> None:
        self._store = store
        self._github_ids: dict[str, int] = {}

    def register(self, name: str, github_id: int) -> None:
        """Say which repository has this name. The store may not know yet of a rename, or of a name used again."""
        self._github_ids[name.lower()] = github_id

    def find(self, query: Query, repositories: Sequence[str] | None = None) -> tuple[RelatedThread, ...]:
        """Earlier threads of the query's own repository, and of those others that are known to be public."""
        others = map(self._history_of, repositories or ())
        searched = {history.id: history for history in others if history and history.is_public}
        if own := self._history_of(query.repository):
            # The caller tells its own repository's threads from others' by the name that it gave.
            searched[own.id] = replace(own, name=query.repository)
        with self._store.engine.connect() as connection:
            return Search([StoredPostings(connection, history) for history in searched.values()]).find(query)

    def find_sections(self, repository: str, title: str, report: Report, body: str) -> tuple[Section, ...]:
        """The nearest sections of this repository's own docs."""
        history = self._history_of(repository)
        if history is None:
            return ()
        with self._store.engine.connect() as connection:
            return find_sections(StoredSections(connection, history), title, report, body)

    def thread(self, repository: str, number: int) -> PastThread | None:
        """The stored text of a thread that `find` returned. Who may see it is not checked again."""
        history = self._history_of(repository)
        stored = ThreadStore(self._store.engine, history).sources([number]) if history else {}
        return stored[number].thread if stored else None

    def saved_answers(self, history: IndexedRepository) -> set[tuple[int, str]]:
        """The number of each thread that has a saved answer, and that answer's address."""
        with self._store.engine.connect() as connection:
            postings = StoredPostings(connection, history)
            entries = postings.entries(list(postings.numbers([SAVED]).get(SAVED, ())))
            return {(entry.number, entry.fix.url) for entry in entries if entry.fix}

    def _history_of(self, name: str) -> IndexedRepository | None:
        github_id = self._github_ids.get(name.lower())
        if github_id is None:
            return self._store.named(name)
        return self._store.of_repository(name, github_id)
