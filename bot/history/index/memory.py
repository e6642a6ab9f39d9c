"""Postings in memory, for threads that are searched by one process and never stored, as in a replay."""

import math
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bot.history.entries import Entry
from bot.history.index.search import index_terms


class MemoryPostings:
    """One repository's threads, listed by term."""

    def __init__(self) -> None:
        self._entries: dict[int, Entry] = {}
        # Each list is in order.
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)

    def put(self, entries: Iterable[Entry]) -> None:
        """Add threads, or replace them."""
        for entry in entries:
            number = entry.number
            if old := self._entries.get(number):
                for term in index_terms(old):
                    self._numbers[term].remove(number)
            self._entries[number] = entry
            for term in index_terms(entry):
                insort(self._numbers[term], number)

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        return {term: len(numbers) for term in terms if (numbers := self._numbers.get(term))}

    def numbers(self, terms: Collection[str], highest: float = math.inf) -> dict[str, list[int]]:
        return {
            term: numbers[: bisect_right(numbers, highest)] for term in terms if (numbers := self._numbers.get(term))
        }

    def entries(self, numbers: Sequence[int]) -> Iterable[Entry]:
        return map(self._entries.__getitem__, numbers)
