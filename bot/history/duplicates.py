"""Judge whether an earlier thread is about the same problem as a report."""

import math
from collections.abc import Callable, Set
from dataclasses import dataclass

from bot.history.entries import Features
from bot.history.error_keys import ErrorKeys
from bot.history.terms import common_terms, complaint_terms, is_name, terms_of

# How rare a term is in the index, from 0 to 1.
Rarity = Callable[[str], float]

# Scores are log-odds that two threads are twins.
_SURE = 0.7
_WORTH_SHOWING = -3.6
_SAME_ERROR = 8.0
_NEARNESS = 8.0
# What the wording counts for: a logistic fit to model-labelled pairs of real issues.
_BASE = -5.5
_TITLES_ALIKE = 2.1
_TEXTS_ALIKE = 3.1
_EACH_SHARED_TERM = 0.6
_MOST_SHARED_TERMS = 4
_RAREST_SHARED_TERM = 2.8
_EACH_SHARED_COMPLAINT = 1.0
_ONLY_IN_THE_NEW_TITLE = -0.6
_OLD_TITLE_NOT_COVERED = -0.4
_ONE_IS_A_FAILURE = -0.8
# What the errors add to that.
_SAME_SHORT_GENERIC_ERROR = 1.0
_SAME_LONG_GENERIC_ERROR = 3.5
_LOGS_ALIKE = 3.0
_OTHER_ERROR = -1.0
_LONG_MESSAGE = 8
_EMPTY_COMPLAINTS = frozenset({"error", "model", "run"})
_MOST_TERMS_NAMED = 8
_RARE = 0.5
_VERY_RARE = 0.65
_FEWEST_QUOTED = 4
_MOST_NOT_COVERED = 0.4


@dataclass(frozen=True)
class Verdict:
    """How alike two problems are, and why."""

    # Higher is likelier.
    rank: float
    sure: bool
    same_error: bool
    reasons: tuple[str, ...]


def judge(new: Features, old: Features, rarity: Rarity) -> Verdict | None:
    """None if they are not alike enough to show."""
    shared = _shared_terms(new, old)
    score = _wording_score(new, old, shared, rarity)
    reasons = _wording_reasons(shared, rarity)
    # A rare term anywhere in both threads says little on whether they are twins, but much on which is the nearest.
    nearness = _NEARNESS * _cosine(new.terms, old.terms, lambda term: rarity(term) ** 2)
    if reason := _same_error(new, old, rarity):
        return Verdict(_SAME_ERROR + score + nearness, sure=True, same_error=True, reasons=(reason,))
    may_be_sure = _says_enough(shared) and not _titles_differ(new, old, rarity)
    if _error_meets_no_failure(new, old):
        may_be_sure = False
    same_message = False
    if new.error and old.error:
        same_message = _same_message(new.error, old.error)
        score += _error_score(new.error, old.error, same_message)
        score += _LOGS_ALIKE * _log_likeness(new, old, rarity)
        may_be_sure = _errors_agree(new.error, old.error, same_message, wording_agrees=may_be_sure, shared=shared)
    if score < _WORTH_SHOWING:
        return None
    if same_message:
        reasons = ("the same error, though many faults print it", *reasons)
    sure = may_be_sure and score >= _SURE
    return Verdict(score + nearness, sure=sure, same_error=same_message, reasons=reasons)


def _same_error(new: Features, old: Features, rarity: Rarity) -> str | None:
    """Why the errors alone make the two twins."""
    if new.error and old.error and (reason := _same_telling_error(new.error, old.error)):
        return reason
    if _quotes(old, new.error, rarity) or _quotes(new, old.error, rarity):
        return "one quotes the other's error"
    return None


def _same_telling_error(new: ErrorKeys, old: ErrorKeys) -> str | None:
    if not _same_message(new, old):
        return None
    if new.kind == "specific" == old.kind:
        return "the same error message"
    if "wrapper" in (new.kind, old.kind):
        return None
    if new.place and new.place == old.place:
        return f"the same error, raised in {new.place}"
    if new.exact and new.exact == old.exact:
        return "the same error message, down to its numbers"
    return None


def _same_message(one: ErrorKeys, other: ErrorKeys) -> bool:
    """Equal, or one is a clipped copy of the other, or a release reworded it around the same names."""
    if one.words == other.words:
        return bool(one.words) or one.exception == other.exception
    shorter, longer = sorted((one, other), key=lambda error: len(error.words))
    can_stand_alone = bool(shorter.names) or len(shorter.words) > 5 or shorter.kind != "specific"
    if shorter.words and can_stand_alone and _spaced(shorter) in _spaced(longer):
        return True
    words, other_words = set(one.words), set(other.words)
    odd_words = words ^ other_words
    if not one.names or one.names != other.names or (words - other_words and other_words - words and len(words) < 8):
        return False
    return len(odd_words) <= len(words & other_words) / 2


def _spaced(error: ErrorKeys) -> str:
    return f" {' '.join(error.words)} "


def _quotes(problem: Features, error: ErrorKeys | None, rarity: Rarity) -> bool:
    """Whether a thread has all the words of this error. With a telling error of its own, only its title counts."""
    if error is None or error.kind != "specific":
        return False
    said = frozenset(problem.title_terms) if _has_telling_error(problem) else problem.terms
    if len(error.terms) < _FEWEST_QUOTED or not said.issuperset(error.terms):
        return False
    rare = [term for term in error.terms if rarity(term) >= _RARE]
    if error.names:
        return any(term in rare for name in error.names for term in terms_of(name))
    return len(rare) >= _FEWEST_QUOTED


def _has_telling_error(problem: Features) -> bool:
    return problem.error is not None and problem.error.kind == "specific"


def _error_meets_no_failure(new: Features, old: Features) -> bool:
    """A question or a symptom about the same tool is no twin of a particular error."""
    return _has_telling_error(new) and not old.is_failure


def _error_score(new: ErrorKeys, old: ErrorKeys, same_message: bool) -> float:
    if not same_message:
        return _OTHER_ERROR
    if _places_differ(new, old):
        return 0
    is_long = min(len(new.words), len(old.words)) >= _LONG_MESSAGE
    return _SAME_LONG_GENERIC_ERROR if is_long and new.kind == "generic" else _SAME_SHORT_GENERIC_ERROR


def _errors_agree(
    new: ErrorKeys, old: ErrorKeys, same_message: bool, *, wording_agrees: bool, shared: Set[str]
) -> bool:
    """Whether errors that do not make twins by themselves leave room for it."""
    if not same_message or _places_differ(new, old):
        return False
    if "wrapper" in (new.kind, old.kind) or not new.words:
        return wording_agrees
    return bool(shared - common_terms())


def _places_differ(new: ErrorKeys, old: ErrorKeys) -> bool:
    return bool(new.place and old.place) and new.place != old.place


def _log_likeness(new: Features, old: Features, rarity: Rarity) -> float:
    """Of what the logs complain of, apart from the root error."""
    ours = set(new.log_terms).difference(new.error.terms if new.error else ())
    theirs = set(old.log_terms).difference(old.error.terms if old.error else ())
    # What a project prints with every failure is in many threads.
    ours, theirs = ({term for term in terms if rarity(term) >= _VERY_RARE} for terms in (ours, theirs))
    return _cosine(ours, theirs, rarity)


def _shared_terms(new: Features, old: Features) -> frozenset[str]:
    """The terms of either title that the other thread has anywhere."""
    return old.terms.intersection(new.title_terms) | new.terms.intersection(old.title_terms)


def _says_enough(shared: Set[str]) -> bool:
    """Names alone, such as a model's and a board's, make no twins: something must be said of them."""
    said = {term for term in shared if not is_name(term)} - _EMPTY_COMPLAINTS
    return len(shared) >= 3 and bool(said) and not shared <= common_terms()


def _titles_differ(new: Features, old: Features, rarity: Rarity) -> bool:
    """Each names a model or an operator of its own, or the new one complains of what the old one never mentions."""
    only_new, only_old = set(new.title_terms) - old.terms, set(old.title_terms) - new.terms
    if _has_name(only_new, rarity) and _has_name(only_old, rarity):
        return True
    return sum(map(rarity, only_new)) > _MOST_NOT_COVERED * sum(map(rarity, new.title_terms))


def _has_name(terms: Set[str], rarity: Rarity) -> bool:
    return any(is_name(term) and rarity(term) >= _RARE for term in terms)


def _wording_score(new: Features, old: Features, shared: Set[str], rarity: Rarity) -> float:
    new_title, old_title = set(new.title_terms), set(old.title_terms)
    new_text, old_text = new_title.union(new.prose_terms), old_title.union(old.prose_terms)
    evidence = (
        (_TITLES_ALIKE, _cosine(new_title, old_title, lambda term: 1)),
        (_TEXTS_ALIKE, _cosine(new_text, old_text, rarity)),
        (_EACH_SHARED_TERM, min(len(shared - common_terms()), _MOST_SHARED_TERMS)),
        (_RAREST_SHARED_TERM, max(map(rarity, shared), default=0)),
        (_EACH_SHARED_COMPLAINT, len(new_title & old_title & complaint_terms())),
        (_ONLY_IN_THE_NEW_TITLE, min(sum(map(rarity, new_title - old_title)), 3)),
        (_OLD_TITLE_NOT_COVERED, min(sum(map(rarity, old_title - new.terms)), 2)),
        (_ONE_IS_A_FAILURE, new.is_failure != old.is_failure),
    )
    # Sets are summed in any order, and the last digits must not decide a rank.
    return round(_BASE + sum(weight * amount for weight, amount in evidence), 6)


def _wording_reasons(shared: Set[str], rarity: Rarity) -> tuple[str, ...]:
    rarest = sorted(shared, key=lambda term: (-rarity(term), term))[:_MOST_TERMS_NAMED]
    return (f"shared terms: {' '.join(rarest)}" if rarest else "a like text under another title",)


def _cosine(ours: Set[str], theirs: Set[str], weight: Rarity) -> float:
    both = math.fsum(map(weight, ours & theirs))
    if not both:
        return 0
    return both / math.sqrt(math.fsum(map(weight, ours)) * math.fsum(map(weight, theirs)))
