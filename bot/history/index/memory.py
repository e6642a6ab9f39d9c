"""Postings in memory, for threads that are searched by one process and never stored, as in a replay."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bot.history.entries import Entry
from bot.history.index.search import index_terms


class MemoryPostings:
    """One repository's threads, listed by term."""

    def __init__(self) -> None:
        self._entries: dict[int, Entry] = {}
        self._numbers: defaultdict[str, set[int]] = defaultdict(set)

    def put(self, entries: Iterable[Entry]) -> None:
        """Add threads, or replace them."""
        for entry in entries:
            if old := self._entries.get(entry.number):
                for term in index_terms(old):
                    self._numbers[term].remove(entry.number)
            self._entries[entry.number] = entry
            for term in index_terms(entry):
                self._numbers[term].add(entry.number)

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        return {term: len(numbers) for term, numbers in self.numbers(terms).items()}

    def numbers(self, terms: Collection[str]) -> dict[str, set[int]]:
        return {term: numbers for term in terms if (numbers := self._numbers.get(term))}

    def entries(self, numbers: Sequence[int]) -> Iterable[Entry]:
        return map(self._entries.__getitem__, numbers)
