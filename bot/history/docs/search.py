"""Find the sections that share a report's rarest terms. Whether one answers it is for a reviewer to say."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Protocol

from bot.diagnosis.section import Section
from bot.history.docs.paths import CitedPages, page_key
from bot.history.entries import Features, query_of
from bot.history.error_keys import digest
from bot.history.terms import terms_of
from bot.patterns import split
from bot.report.model import Language, Report

# Beside the terms of its text, a section is listed under these. No term of a text has a colon.
_EVERY_SECTION = "is:section"
_IN_CONTEXT = "under:"

_SECTIONS = 16
_MOST_OF_A_PAGE = 2
_EXAMINED = 300
_MOST_QUERY_TERMS = 12
_TITLE_WEIGHT = 5
_EXCERPT = 300
_SENTENCE_END = r"\n|[。；]|\. "


class SectionPostings(Protocol):
    """One repository's sections, listed by term."""

    def counts(self, terms: Collection[str]) -> Mapping[str, int]:
        """How many sections have each term. One that none has may be left out."""

    def numbers(self, terms: Collection[str]) -> Mapping[str, Collection[int]]:
        """The sections that have each term. One that none has may be left out."""

    def sections(self, numbers: Sequence[int]) -> Mapping[int, Section]:
        """Those of these sections that are still there."""


def section_terms(section: Section) -> set[str]:
    """All that a section is listed under."""
    context = " ".join([page_key(section.path), *section.parents])
    return {
        _EVERY_SECTION,
        _page_term(section.path, section.language),
        *terms_of(f"{section.heading}\n{section.text}", with_parts=True),
        *(_IN_CONTEXT + term for term in terms_of(context, with_parts=True)),
    }


def find_sections(postings: SectionPostings, title: str, report: Report, body: str) -> tuple[Section, ...]:
    """The nearest sections, best first, each cut to the part that matched."""
    weights = _weights(postings, query_of(title, report).problem)
    scores: defaultdict[int, float] = defaultdict(float)
    # A term counts once more if the path or a heading above has it.
    listed = weights | {_IN_CONTEXT + term: weight for term, weight in weights.items()}
    for term, numbers in sorted(postings.numbers(listed).items()):
        for number in numbers:
            scores[number] += listed[term]
    found = postings.sections(heapq.nlargest(_EXAMINED, scores, key=scores.__getitem__))
    ranked = [found[number] for number in sorted(found, key=lambda number: (-scores[number], found[number].url))]
    # The report has the comments too, but only the body still has the addresses behind Markdown links.
    cited = CitedPages(f"{title}\n{body}\n{report.text}")
    readable = _in_language(postings, ranked, report.language)
    chosen = islice(_varied(section for section in readable if section.path not in cited), _SECTIONS)
    return tuple(section.model_copy(update={"text": _excerpt(section.text, weights)}) for section in chosen)


def _page_term(path: str, language: Language) -> str:
    return f"page:{language}:{digest(page_key(path))}"


def _weights(postings: SectionPostings, problem: Features) -> dict[str, float]:
    """The report's most telling terms: rare in the docs, as BM25 counts it, or in its title."""
    counts = dict(postings.counts([_EVERY_SECTION, *problem.terms]))
    total = counts.pop(_EVERY_SECTION, 0)
    weights = {term: math.log(1 + (total - count + 0.5) / (count + 0.5)) for term, count in sorted(counts.items())}
    for term in weights.keys() & problem.title_terms:
        weights[term] *= _TITLE_WEIGHT
    return dict(Counter(weights).most_common(_MOST_QUERY_TERMS))


def _in_language(postings: SectionPostings, sections: Sequence[Section], language: Language) -> list[Section]:
    """Without the pages that also exist in the reporter's language."""
    foreign = (section.path for section in sections if section.language != language)
    translations = {path: _page_term(path, language) for path in foreign}
    known = postings.counts(set(translations.values()))
    return [section for section in sections if translations.get(section.path) not in known]


def _varied(sections: Iterable[Section]) -> Iterator[Section]:
    """Docs repeat themselves from page to page, and one long page must not fill the list."""
    of_page: Counter[str] = Counter()
    seen: set[str] = set()
    for section in sections:
        if of_page[section.path] < _MOST_OF_A_PAGE and seen.isdisjoint([section.url, section.text]):
            of_page[section.path] += 1
            seen.update([section.url, section.text])
            yield section


def _excerpt(text: str, weights: Mapping[str, float]) -> str:
    """The text on from the sentence that matches best."""

    def weight(sentence: str) -> float:
        return sum(weights.get(term, 0) for term in sorted(set(terms_of(sentence, with_parts=True))))

    best = text.find(max(split(_SENTENCE_END, text), key=weight))
    start = max(min(best, len(text) - _EXCERPT), 0)
    end = start + _EXCERPT
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
