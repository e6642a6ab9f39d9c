"""Judge whether an earlier thread is about the same problem as a report."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.base import Frozen
from bot.history.entries import Features
from bot.history.error_keys import ErrorKeys, Kind, same_message
from bot.history.terms import common_terms, is_name, terms_of
from bot.report.data import load_table

# How much a term says, by how few threads of the index have it: from 0 to 1.
Rarity = Callable[[str], float]

_RARE = 0.25
_TITLE_WEIGHT = 4
_FEWEST_QUOTED = 4
_FEWEST_SHARED = 3
_MOST_TERMS_NAMED = 8
_SECONDS_A_DAY = 86400


class Evidence(NamedTuple):
    """What two threads have in common. `links.toml` has a weight for each."""

    similarity: float
    log_of_similarity: float
    # The share of the earlier title that the new report has anywhere, and the reverse.
    old_title_covered: float
    new_title_covered: float
    # How many of the titles' shared terms say something, as against name something.
    shared_statements: float
    logs_alike: float
    same_message: float
    same_telling_message: float
    same_place: float
    other_message: float
    quotes_the_error: float
    log_of_days_apart: float


class LinkWeights(Frozen):
    """`links.toml`, which `tools/fit_links.py` writes."""

    bias: float
    weights: dict[str, float]
    # The likelihood from which a link is sure.
    sure: float


@dataclass(frozen=True)
class Verdict:
    """How alike two problems are, and why."""

    likelihood: float
    sure: bool
    same_error: bool
    reasons: tuple[str, ...]


def similarities(new: Features, olds: Iterable[Features], rarity: Rarity) -> Iterator[float]:
    """The cosine of a report's terms with each earlier thread's. Those of a title count more."""
    boost, length = math.sqrt(_TITLE_WEIGHT) - 1, _length(new, rarity)
    for old in olds:
        shared = new.terms & old.terms
        in_new_title, in_old_title = shared.intersection(new.title_terms), shared.intersection(old.title_terms)
        # A term counts once as any other, and again for each title that it is in.
        product = _mass(shared, rarity) + boost * _mass([*in_new_title, *in_old_title], rarity)
        product += boost**2 * _mass(in_new_title & in_old_title, rarity)
        yield product and product / math.sqrt(length * _length(old, rarity))


class Pair:
    """A report and an earlier thread."""

    def __init__(self, new: Features, old: Features, rarity: Rarity, seconds_apart: float = 0) -> None:
        self._new, self._old, self._rarity, self._seconds_apart = new, old, rarity, seconds_apart
        # The terms of either title that the other thread has anywhere.
        self._shared = old.terms.intersection(new.title_terms) | new.terms.intersection(old.title_terms)
        self._errors = (new.error, old.error) if new.error and old.error else None
        # How much the message says, if they show the same one.
        self._kind = self._kind_of(*self._errors) if self._errors and same_message(*self._errors) else None
        self._is_quoted = not self._kind and (self._quotes(old, new.error) or self._quotes(new, old.error))

    def evidence(self) -> Evidence:
        new, old, rarity = self._new, self._old, self._rarity
        [alike] = similarities(new, [old], rarity)
        says_something = self._kind in ("specific", "generic")
        return Evidence(
            similarity=alike,
            log_of_similarity=math.log(alike + 0.02),
            old_title_covered=_share(old.title_terms, new.terms, rarity),
            new_title_covered=_share(new.title_terms, old.terms, rarity),
            shared_statements=min(len(self._statements() - common_terms()), 3),
            logs_alike=_cosine(frozenset(new.log_terms), old.log_terms, rarity),
            same_message=says_something,
            same_telling_message=self._kind == "specific",
            same_place=says_something and self._same_origin(),
            other_message=self._errors is not None and not self._kind,
            quotes_the_error=self._is_quoted,
            log_of_days_apart=math.log1p(self._seconds_apart / _SECONDS_A_DAY),
        )

    def agrees_in_detail(self) -> bool:
        """Whether nothing tells them apart that no likeness makes up for: the error, its place, or a name."""
        if self._kind == "specific" or self._is_quoted:
            return True
        if self._errors is None:
            return self._wording_agrees()
        if self._kind is None or _places_differ(*self._errors):
            return False
        if self._kind == "generic":
            return self._same_origin() or bool(self._shared - common_terms())
        return self._wording_agrees() and not any(self._own_names())

    def asks_the_same(self) -> bool:
        """Whether both are one question by their titles, which may be too short for `agrees_in_detail`."""
        if self._new.is_failure or self._old.is_failure:
            return False
        asked = set(self._new.title_terms)
        return len(asked) > 1 and asked == set(self._old.title_terms)

    def verdict(self) -> Verdict:
        table = fitted_weights()
        score = table.bias + sum(table.weights[name] * value for name, value in self.evidence()._asdict().items())
        # Sets are summed in any order, and the last digits must not decide a rank.
        likelihood = round(1 / (1 + math.exp(-score)), 6)
        sure = likelihood >= table.sure and self.agrees_in_detail()
        return Verdict(likelihood, sure, same_error=bool(self._kind) or self._is_quoted, reasons=(self._reason(),))

    def _kind_of(self, new: ErrorKeys, old: ErrorKeys) -> Kind:
        """A message that is all common words says little, though no list has it."""
        kinds = {new.kind, old.kind}
        if "wrapper" in kinds or (new.terms and common_terms().issuperset(new.terms) and not new.names):
            return "wrapper"
        if "generic" in kinds or not any(self._rarity(term) >= _RARE for term in new.terms):
            return "generic"
        return "specific"

    def _same_origin(self) -> bool:
        """Whether one function raised both errors, or they state the same shapes."""
        if self._errors is None:
            return False
        new, old = self._errors
        return (new.place is not None and new.place == old.place) or (new.exact is not None and new.exact == old.exact)

    def _quotes(self, problem: Features, error: ErrorKeys | None) -> bool:
        """Whether a thread has all the words of this error, or is titled by the rare names in it."""
        if error is None or error.kind != "specific":
            return False
        # With a telling error of its own, only its title counts.
        said = frozenset(problem.title_terms) if _has_telling_error(problem) else problem.terms
        is_said = len(error.terms) >= _FEWEST_QUOTED and said.issuperset(error.terms)
        if not is_said and (problem.error or said.isdisjoint(error.terms)):
            return False
        rare = {term for term in error.terms if self._rarity(term) >= _RARE}
        names = {term for name in error.names for term in terms_of(name)}
        if names and names <= rare and names.issubset(problem.title_terms) and problem.error is None:
            return True
        if not is_said:
            return False
        if names:
            return bool(names & rare)
        return len(rare) >= _FEWEST_QUOTED

    def _wording_agrees(self) -> bool:
        """Names alone, such as a model's and a board's, are not enough, and each title may not have one of its own."""
        if _has_telling_error(self._new) and not self._old.is_failure:
            return False  # A question about the same tool is no duplicate of a particular error.
        if len(self._shared) < _FEWEST_SHARED or not self._statements() - {"error", "model", "run"}:
            return False
        if self._shared <= common_terms() or all(self._own_names()):
            return False
        return _share(self._new.title_terms, self._old.terms, self._rarity) > 0.5

    def _statements(self) -> set[str]:
        return {term for term in self._shared if not is_name(term)}

    def _own_names(self) -> list[bool]:
        """For each title, whether it has a rare name that the other thread lacks."""
        return [
            any(is_name(term) and self._rarity(term) >= _RARE for term in set(one.title_terms) - other.terms)
            for one, other in ((self._new, self._old), (self._old, self._new))
        ]

    def _reason(self) -> str:
        if self._kind == "specific":
            return "the same error message"
        if self._is_quoted:
            return "one quotes the other's error"
        if self._kind == "generic" and self._same_origin():
            return "the same error, from the same place"
        rarest = sorted(self._shared, key=lambda term: (-self._rarity(term), term))[:_MOST_TERMS_NAMED]
        return f"shared terms: {' '.join(rarest)}" if rarest else "a like text under another title"


@cache
def fitted_weights() -> LinkWeights:
    return load_table(LinkWeights, "reading/links.toml")


def _has_telling_error(problem: Features) -> bool:
    return problem.error is not None and problem.error.kind == "specific"


def _places_differ(new: ErrorKeys, old: ErrorKeys) -> bool:
    return bool(new.place and old.place) and new.place != old.place


def _mass(terms: Collection[str], rarity: Rarity) -> float:
    return sum(map(rarity, terms))


def _length(problem: Features, rarity: Rarity) -> float:
    return _mass(problem.terms, rarity) + (_TITLE_WEIGHT - 1) * _mass(problem.title_terms, rarity)


def _share(terms: Collection[str], within: Set[str], rarity: Rarity) -> float:
    found = _mass([term for term in terms if term in within], rarity)
    return found and found / _mass(terms, rarity)


def _cosine(ours: frozenset[str], theirs: Collection[str], rarity: Rarity) -> float:
    both = _mass(ours.intersection(theirs), rarity)
    return both and both / math.sqrt(_mass(ours, rarity) * _mass(theirs, rarity))
