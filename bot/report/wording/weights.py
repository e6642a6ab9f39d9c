"""A yes or no from a text's terms and a report's traits, by weights that a script in `tools/` fitted."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from math import sqrt

from bot.base import Frozen
from bot.patterns import replace_all, split
from bot.report.data import load_table

_LONGEST = 4000
# Which name, number or path stands beside a Chinese character does not matter, only that one does.
_NAME = r"[ `'\"“”‘’]*[A-Za-z][\w./ +-]*[`'\"“”‘’]*"
_ADDRESS = r"https?://[!-~]+"
_ANY_NAME = "*"

Features = dict[str, float]


def features_of(text: str, traits: Iterable[str]) -> Features:
    """Each trait counts in full. The terms share their weight, so that a long text says no more than a short one."""
    text = replace_all(_ADDRESS, text[:_LONGEST], " ")
    terms = _words(text) | _characters_and_pairs(text)
    return {term: 1 / sqrt(len(terms)) for term in terms} | {f"[{trait}]": 1 for trait in traits}


def _words(text: str) -> set[str]:
    return {word for word in split(r"[^\w/-]+", text.lower()) if word.isalpha() and len(word) > 1}


def _characters_and_pairs(text: str) -> set[str]:
    if text.isascii():
        return set()
    terms: set[str] = set()
    for run in split(r"[^\p{Han}*]+", replace_all(_NAME, text.replace(_ANY_NAME, " "), _ANY_NAME)):
        terms.update(run, map("".join, pairwise(run)))
    return terms - {_ANY_NAME, _ANY_NAME * 2}


class Weights(Frozen):
    """A linear model."""

    threshold: float
    weights: dict[str, float]

    def holds(self, features: Features) -> bool:
        return sum(self.weights.get(name, 0) * value for name, value in features.items()) >= self.threshold


@cache
def load_weights(file: str) -> Weights:
    return load_table(Weights, file)
