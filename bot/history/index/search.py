"""Find the threads that share a report's error or its rarest terms. It retrieves widely, and `related` judges."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, filterfalse, islice
from typing import Protocol

from bot.diagnosis.related import RelatedThread
from bot.history.entries import Entry, Features, Query
from bot.history.error_keys import digest
from bot.history.index.batches import batches
from bot.history.related import choose_related
from bot.history.terms import common_terms

# Beside the terms of its text, a thread is listed under these. No term of a text has a colon.
EVERY_THREAD = "is:thread"
SAVED = "is:saved"
_SOLVED = "is:solved"
_IN_TITLE = "title:"

_TEXT_CANDIDATES = 12
_KEY_CANDIDATES = 10
_SOLVED_CANDIDATES = 5
_MOST_QUERY_TERMS = 20
_OVERSAMPLING = 4
# A thread with this many terms counts half as much as the shortest.
_LENGTH_OFFSET = 50
# These two keep a search's cost level, however large the index is.
_MOST_POSTINGS = 5000
_MOST_EXAMINED = 2000
_ENTRIES_A_READ = 40
# A small index counts as one of this size, in which a term that two threads share is still rare.
_LEAST_THREADS = 300
_COMMON_RARITY = 0.2


class Postings(Protocol):
    """One repository's threads, listed by term."""

    def counts(self, terms: Collection[str]) -> Mapping[str, int]:
        """How many threads have each term. One that none has may be left out."""

    def numbers(self, terms: Collection[str], highest: float = math.inf) -> Mapping[str, Collection[int]]:
        """The threads up to a number that have each term. One that none has may be left out."""

    def entries(self, numbers: Sequence[int]) -> Iterable[Entry]:
        """Those of these threads that are still there, in the same order."""


def index_terms(entry: Entry) -> set[str]:
    """All that a thread is listed under."""
    problem = entry.problem
    terms = {EVERY_THREAD, *problem.terms, *_title_terms(problem), *_error_terms(problem)}
    if entry.fix:
        terms.add(SAVED if entry.fix.basis == "saved" else _SOLVED)
    return terms


def _title_terms(problem: Features) -> list[str]:
    return [_IN_TITLE + term for term in problem.title_terms]


def _error_terms(problem: Features) -> list[str]:
    """Digests, since a key may hold a file's name, of any length and with any character."""
    keys = problem.error.lookup_keys() if problem.error else []
    return [f"error:{digest(key)}" for key in keys]


class Rarities(dict[str, float]):
    """How rare each term is in some repositories together, from 0 to 1."""

    def __init__(self, repositories: Sequence[Postings]) -> None:
        self._repositories = repositories
        self._threads = max(self._count([EVERY_THREAD])[EVERY_THREAD], _LEAST_THREADS)

    def __missing__(self, term: str) -> float:
        self.read([term])
        return self[term]

    def read(self, terms: Iterable[str]) -> None:
        """Look many terms up at once, which is much cheaper than one by one."""
        common = common_terms()
        for term, count in self._count(set(filterfalse(self.__contains__, terms))).items():
            rarity = max(math.log(self._threads / max(count, 2)), 0) / math.log(self._threads / 2)
            # Squared, as it enters a cosine.
            self[term] = (min(rarity, _COMMON_RARITY) if term in common else rarity) ** 2

    def _count(self, terms: Collection[str]) -> dict[str, int]:
        totals = dict.fromkeys(terms, 0)
        for postings in self._repositories:
            for term, count in postings.counts(terms).items():
                totals[term] += count
        return totals


class Search:
    """Searches some repositories. It takes each term to stay as rare as it first found it."""

    def __init__(self, repositories: Sequence[Postings]) -> None:
        self._repositories = repositories
        self._rarities = Rarities(repositories)

    def find(self, query: Query, highest: float = math.inf) -> tuple[RelatedThread, ...]:
        """The likeliest duplicates, best first. A caller who knows the `highest` number that is earlier saves work."""
        self._rarities.read(query.problem.terms)
        candidates = [entry for postings in self._repositories for entry in self._candidates(query, postings, highest)]
        self._rarities.read(chain.from_iterable(entry.problem.terms for entry in candidates))
        return choose_related(query, candidates, self._rarities.__getitem__)

    def _candidates(self, query: Query, postings: Postings, highest: float) -> Iterable[Entry]:
        problem = query.problem
        # Of equals, the first in the alphabet is first.
        rarest = sorted(sorted(problem.terms), key=self._rarities.__getitem__, reverse=True)[:_MOST_QUERY_TERMS]
        wording = {*rarest, *problem.title_terms, *_title_terms(problem)}
        answered = [set(numbers) for numbers in postings.numbers([SAVED, _SOLVED], highest).values()]
        found: list[Entry] = []
        for terms, wanted in [(wording, _TEXT_CANDIDATES), (set(_error_terms(problem)), _KEY_CANDIDATES)]:
            if not terms:
                continue
            scores = _scores(postings, terms, highest)
            # Of equals, the newest is first.
            ranked = sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)
            found += _nearest(_earlier(query, postings, ranked), scores, wanted)
            # A problem that was reported fifty times fills any list, and its one solved thread must not be crowded out.
            for numbers in answered:
                found += islice(_earlier(query, postings, filter(numbers.__contains__, ranked)), _SOLVED_CANDIDATES)
        return {entry.number: entry for entry in found}.values()


def _scores(postings: Postings, terms: Collection[str], highest: float) -> dict[int, float]:
    """For each thread that has any of these terms, how rare those are together."""
    counts = postings.counts([EVERY_THREAD, *terms])
    chosen = _rarest_within_limit(terms, counts)
    lists = postings.numbers(chosen, highest)
    threads = max(counts.get(EVERY_THREAD, 0), _LEAST_THREADS)
    scores: dict[int, float] = {}
    for term in chosen:
        weight = math.log(1 + threads / counts[term])
        for number in lists.get(term, ()):
            scores[number] = scores.get(number, 0.0) + weight
    return scores


def _rarest_within_limit(terms: Collection[str], counts: Mapping[str, int]) -> list[str]:
    """The commonest terms cost the most to read, and say the least. A posting for each thread is enough."""
    limit = min(max(counts.get(EVERY_THREAD, 0), _LEAST_THREADS), _MOST_POSTINGS)
    chosen, total = [], 0
    for count, term in sorted((counts[term], term) for term in terms if term in counts):
        if total > limit:
            break
        chosen.append(term)
        total += count
    return chosen


def _nearest(ranked: Iterable[Entry], scores: Mapping[int, float], wanted: int) -> list[Entry]:
    """A long thread shares more terms by chance, so the first few are ranked again with their lengths, as in BM25."""
    first = islice(ranked, _OVERSAMPLING * wanted)
    return sorted(first, key=lambda entry: -scores[entry.number] / (_LENGTH_OFFSET + len(entry.problem.terms)))[:wanted]


def _earlier(query: Query, postings: Postings, ranked: Iterable[int]) -> Iterator[Entry]:
    """Those of the threads that someone else opened before the report."""
    author, number, asked = query.author and query.author.lower(), query.number, query.created_at
    for numbers in batches(islice(ranked, _MOST_EXAMINED), _ENTRIES_A_READ):
        for entry in postings.entries(numbers):
            if author and entry.author == author:
                continue
            if entry.number == number and entry.repository.lower() == query.repository.lower():
                continue
            opened = entry.created_at
            if opened and asked and opened != asked:
                is_earlier = opened < asked
            else:
                is_earlier = number is None or entry.number < number
            if is_earlier:
                yield entry
