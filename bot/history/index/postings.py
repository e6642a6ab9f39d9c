"""Postings in the database: written with their threads, and read a few terms at a time."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from bot.diagnosis.section import Section
from bot.history.entries import ENTRY_VERSION, Entry
from bot.history.index.batches import batches
from bot.history.index.store import IndexedRepository
from bot.history.index.tables import postings, sections, threads

# A row lists a term's threads among this many numbers, so that no write has to copy a long list.
_BLOCK = 8192
_TERMS_A_QUERY = 5000

# As text, since SQLite and PostgreSQL spell it alike and SQLAlchemy has a construct only for each apart.
_APPEND = sa.text(
    "INSERT INTO triage_postings (history_id, term, block, count, numbers)"
    " VALUES (:history_id, :term, :block, :count, :numbers)"
    " ON CONFLICT (history_id, term, block) DO UPDATE"
    " SET count = triage_postings.count + excluded.count, numbers = triage_postings.numbers || excluded.numbers"
)
_ONE_ROW = sa.and_(
    postings.c.history_id == sa.bindparam("of_history"),
    postings.c.term == sa.bindparam("of_term"),
    postings.c.block == sa.bindparam("of_block"),
)
_TAKE_OUT = (
    postings.update()
    .where(_ONE_ROW)
    .values(count=postings.c["count"] - 1, numbers=sa.func.replace(postings.c.numbers, sa.bindparam("listed"), ""))
)
_DELETE_IF_EMPTY = postings.delete().where(_ONE_ROW, postings.c["count"] == 0)


class TermLists:
    """The numbers that one repository lists under each term."""

    # What a kind of thing puts before its terms, to keep its lists and its numbers apart from those of threads.
    _prefix = ""

    def __init__(self, connection: sa.Connection, history: IndexedRepository) -> None:
        self._connection = connection
        self._history = history

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        query = sa.select(postings.c.term, sa.func.sum(postings.c["count"])).group_by(postings.c.term)
        return dict(self._rows(query, terms))

    def numbers(self, terms: Collection[str], highest: float = math.inf) -> dict[str, set[int]]:
        found: defaultdict[str, set[int]] = defaultdict(set)
        for term, listed in self._rows(sa.select(postings.c.term, postings.c.numbers), terms):
            found[term].update(number for number in map(int, listed.split()) if number <= highest)
        return found

    def change(self, before: Mapping[int, set[str]], after: Mapping[int, set[str]]) -> None:
        """List things, given by number, under other terms. The caller holds the history's lock."""
        self._remove({number: terms.difference(after.get(number, ())) for number, terms in before.items()})
        self._add({number: terms.difference(before.get(number, ())) for number, terms in after.items()})

    def _add(self, terms_by_number: Mapping[int, set[str]]) -> None:
        added = defaultdict(list)
        for number, terms in terms_by_number.items():
            block, listed = number // _BLOCK, _listed(number)
            for term in terms:
                added[self._prefix + term, block].append(listed)
        rows = [
            {"history_id": self._history.id, "term": term, "block": block, "count": len(new), "numbers": "".join(new)}
            for (term, block), new in added.items()
        ]
        if rows:
            self._connection.execute(_APPEND, rows)

    def _remove(self, terms_by_number: Mapping[int, set[str]]) -> None:
        rows = [
            {"of_history": self._history.id, "of_term": term, "of_block": number // _BLOCK, "listed": _listed(number)}
            for number, terms in terms_by_number.items()
            for term in map(self._prefix.__add__, terms)
        ]
        if rows:
            self._connection.execute(_TAKE_OUT, rows)
            self._connection.execute(_DELETE_IF_EMPTY, rows)

    def _rows(self, query: sa.Select[Any, Any], terms: Collection[str]) -> Iterator[tuple[str, Any]]:
        ours = postings.c.history_id == self._history.id
        for batch in batches(map(self._prefix.__add__, terms), _TERMS_A_QUERY):
            for term, value in self._connection.execute(query.where(ours, postings.c.term.in_(batch))).all():
                yield term.removeprefix(self._prefix), value


class StoredPostings(TermLists):
    """One repository's threads, listed by term."""

    def entries(self, numbers: Sequence[int]) -> Iterator[Entry]:
        query = sa.select(threads.c.number, threads.c.entry_version, threads.c.entry)
        query = query.where(threads.c.history_id == self._history.id, threads.c.number.in_(numbers))
        # During an upgrade, a process of another release may write entries too.
        texts = {row.number: row.entry for row in self._connection.execute(query) if row.entry_version == ENTRY_VERSION}
        for number in numbers:
            if number in texts:
                # The repository may have been renamed since.
                yield Entry.model_validate_json(texts[number]).model_copy(update={"repository": self._history.name})


class StoredSections(TermLists):
    """The sections of one repository's docs, listed by term."""

    _prefix = "docs:"

    def sections(self, numbers: Sequence[int]) -> dict[int, Section]:
        query = sa.select(sections.c.number, sections.c.section)
        query = query.where(sections.c.history_id == self._history.id, sections.c.number.in_(numbers))
        return {number: Section.model_validate_json(text) for number, text in self._connection.execute(query)}


def _listed(number: int) -> str:
    """With a space on either side, so that 12 is never found within 312."""
    return f" {number} "
