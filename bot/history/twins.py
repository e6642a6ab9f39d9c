"""Judge whether an earlier thread is about the same problem as a report."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from bot.history.entries import Problem

# How rare a term is in the index, from 0 to 1.
Rarity = Callable[[str], float]


@dataclass(frozen=True)
class Verdict:
    """How alike two problems are."""

    score: float
    sure: bool
    same_error: bool
    reasons: tuple[str, ...]


def judge(new: Problem, old: Problem, rarity: Rarity) -> Verdict | None:
    """None if they are not alike enough to show."""
    if new.error and old.error and new.error.words == old.error.words:
        return Verdict(1, not new.error.generic, True, ("the same error",))
    ours, theirs = set(new.title_terms), set(old.title_terms)
    norm = math.sqrt(sum(map(rarity, ours)) * sum(map(rarity, theirs)))
    score = sum(map(rarity, ours & theirs)) / norm if norm else 0
    return Verdict(score, score > 0.85, False, ("a like title",)) if score > 0.4 else None
