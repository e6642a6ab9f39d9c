"""Cut Chinese and English text into the terms by which threads are searched and compared."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from bot.history.vocabulary import search_words
from bot.patterns import pattern

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

_TOKEN = r"\p{Han}+|c\+\+|c#|[a-z0-9]+(?:[-_.][a-z0-9]+)*"
_LONGEST_NAME = 60
_LONGEST_CHINESE_WORD = 5
_JOINERS = str.maketrans("-_.", "   ")


def terms_of(text: str, *, with_parts: bool = False) -> list[str]:
    """The terms of a text, in order. Synonyms share a term, and words that say nothing have none.

    With `with_parts`, a name such as `ctc_decoders` also gives the words that it is made of.
    """
    terms: list[str] = []
    for match in pattern(_TOKEN).finditer(unicodedata.normalize("NFKC", text).lower()):
        token = match[0]
        if not token.isascii():
            terms += _chinese_terms(token)
            continue
        terms += filter(None, [_term_of_word(token)])
        if with_parts:
            terms += _terms_of_parts(token)
    return terms


@cache
def common_terms() -> frozenset[str]:
    """The terms that most threads of any repository have."""
    return frozenset(terms_of(search_words().common))


@cache
def complaint_terms() -> frozenset[str]:
    """The terms that say what is wrong or wanted."""
    return frozenset(terms_of(search_words().complaints))


def is_name(term: str) -> bool:
    """Whether a term is a name, such as a model's or a function's, and not a word of the vocabulary."""
    return term.isascii() and term not in _concepts()


@cache
def _vocabulary() -> dict[str, str]:
    """The term of each listed word's stem. That of a stop word is empty."""
    words = search_words()
    terms = dict.fromkeys(map(_stem, words.stop.split()), "")
    for synonyms in map(str.split, words.synonyms):
        terms |= dict.fromkeys(map(_stem, synonyms), _stem(synonyms[0]))
    return terms


@cache
def _concepts() -> frozenset[str]:
    return frozenset(_vocabulary().values()) | common_terms()


def _chinese_terms(text: str) -> Iterator[str]:
    """The longest listed word at each position, and pairs of the characters that lie between such words."""
    vocabulary = _vocabulary()
    unknown_from = position = 0
    while position < len(text):
        choices = (text[position : position + length] for length in range(_LONGEST_CHINESE_WORD, 0, -1))
        word = next(filter(vocabulary.__contains__, choices), None)
        if word is None:
            position += 1
            continue
        yield from _pairs(text[unknown_from:position])
        if vocabulary[word]:
            yield vocabulary[word]
        unknown_from = position = position + len(word)
    yield from _pairs(text[unknown_from:])


def _pairs(characters: str) -> Iterator[str]:
    """A character on its own says too little."""
    return map("".join, pairwise(characters))


@lru_cache(8192)
def _term_of_word(word: str) -> str:
    """`PP-OCRv3` and `ppocrv3` have one term. A number, a single letter and a hash have none."""
    if not 1 < len(word) <= _LONGEST_NAME:
        return ""
    stem = _stem(word)
    return _vocabulary().get(stem, stem if any(map(str.isalpha, word)) else "")


def _terms_of_parts(name: str) -> Iterator[str]:
    parts = name.translate(_JOINERS).split()
    if len(parts) > 1:
        yield from filter(None, (_term_of_word(part) for part in parts if len(part) > 2))


def _stem(word: str) -> str:
    joined = word.translate(_JOINERS).replace(" ", "")
    # A short word is more often a name, such as iOS, than a plural.
    return _stemmer().analyze(joined)[0] if len(joined) > 3 else joined


@cache
def _stemmer() -> "TextAnalyzer":
    # A server with no history has no need of the search engine's memory.
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    return TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()
