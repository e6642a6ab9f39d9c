"""The inbox of an indexed repository, from the database alone."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime

import sqlalchemy as sa
from pydantic_core import from_json

from bot.diagnosis.advice import AdviceInput
from bot.diagnosis.matching import match_families
from bot.diagnosis.related import RelatedThread
from bot.history.entries import ENTRY_VERSION, Query
from bot.history.inbox.facts import ThreadFacts
from bot.history.inbox.items import Item
from bot.history.inbox.sections import inbox_of
from bot.history.index.postings import StoredPostings
from bot.history.index.search import Rarities
from bot.history.index.store import HistoryStore, IndexedRepository
from bot.history.index.tables import threads
from bot.history.index.thread_store import StoredThread
from bot.history.related import related_thread, verdict_on
from bot.report.model import Report
from bot.report.reader import read_report
from bot.rules.catalog import Catalog


def read_inbox(
    store: HistoryStore,
    history: IndexedRepository,
    catalog: Catalog,
    as_of: datetime | None = None,
    without: int | None = None,
) -> list[Item]:
    """The inbox as it was at that time, or as it is. `without` is the number of the issue that shows it."""
    now = as_of.timestamp() if as_of else time.time()
    with store.engine.connect() as connection:
        facts = [thread for thread in _facts(connection, history) if thread.number != without]
        postings = StoredPostings(connection, history)
        if as_of:
            facts = [thread.as_of(now) for thread in facts if (thread.opened_at or 0) <= now]
            postings = _PastPostings(connection, history, {thread.number for thread in facts})
        return inbox_of(facts, now, _StoredReader(connection, history, postings, catalog, as_of))


def _facts(connection: sa.Connection, history: IndexedRepository) -> list[ThreadFacts]:
    # During an upgrade, a process of another release may write threads too.
    ours = (threads.c.history_id == history.id) & (threads.c.entry_version == ENTRY_VERSION)
    texts = connection.scalars(sa.select(threads.c.facts).where(ours).order_by(threads.c.number))
    return [ThreadFacts._make(from_json(text)) for text in texts]


class _PastPostings(StoredPostings):
    """Later threads must not decide how rare a term was."""

    def __init__(self, connection: sa.Connection, history: IndexedRepository, known: set[int]) -> None:
        super().__init__(connection, history)
        self._known = known

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        return {term: len(numbers & self._known) for term, numbers in self.numbers(terms).items()}


class _StoredReader:
    """The inbox's CloseReader."""

    def __init__(
        self,
        connection: sa.Connection,
        history: IndexedRepository,
        postings: StoredPostings,
        catalog: Catalog,
        as_of: datetime | None,
    ) -> None:
        self._connection, self._history, self._postings = connection, history, postings
        self._catalog, self._as_of = catalog, as_of

    def report(self, number: int) -> Report | None:
        query = sa.select(threads.c.source).where(threads.c.history_id == self._history.id, threads.c.number == number)
        source = self._connection.scalar(query)
        if source is None:
            return None
        thread = StoredThread.unpacked(source).thread
        return read_report(thread.title, thread.body)

    def has_rule(self, report: Report) -> bool:
        readings = filter(None, (report.signature, *report.alternatives))
        return any(match_families("error", AdviceInput(report, error), self._catalog) for error in readings)

    def judge(self, pairs: Sequence[tuple[int, int]]) -> list[RelatedThread | None]:
        numbers = sorted({number for pair in pairs for number in pair})
        entries = {entry.number: entry for entry in self._postings.entries(numbers)}
        rarities = Rarities([self._postings])
        rarities.read(term for entry in entries.values() for term in entry.problem.terms)

        def match(number: int, other: int) -> RelatedThread | None:
            if number not in entries or other not in entries:
                return None
            query = Query(problem=entries[number].problem, created_at=entries[number].created_at, as_of=self._as_of)
            return related_thread(entries[other], query, verdict_on(query, entries[other], rarities.__getitem__))

        return [match(*pair) for pair in pairs]
