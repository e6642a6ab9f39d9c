"""Cut Chinese and English text into the terms by which threads are searched and compared."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from bot.history.vocabulary import search_words
from bot.patterns import pattern

_TOKEN = r"\p{Han}+|c\+\+|c#|[a-z0-9]+(?:[-_.][a-z0-9]+)*"
_LONGEST_NAME = 60
_LONGEST_CHINESE_WORD = 5
_JOINERS = str.maketrans("-_.", "   ")
_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()


def terms_of(text: str) -> list[str]:
    """The terms of a text, in order. Synonyms share a term, and words that say nothing have none."""
    terms: list[str] = []
    for token in pattern(_TOKEN).findall(unicodedata.normalize("NFKC", text).lower()):
        terms += _terms_of_token(token) if token.isascii() else _chinese_terms(token)
    return terms


@cache
def common_terms() -> frozenset[str]:
    """The terms that most threads of any repository have."""
    return frozenset(terms_of(search_words().common))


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
    if len(characters) == 1:
        yield characters
    yield from map("".join, pairwise(characters))


@lru_cache(8192)
def _terms_of_token(token: str) -> tuple[str, ...]:
    """`PP-OCRv3` and `ppocrv3` are one term. A name that is made of words, such as `ctc_decoders`, also gives those."""
    if len(token) > _LONGEST_NAME:
        return ()
    listed = _vocabulary().get(_stem(token))
    if listed is not None:
        return (listed,) if listed else ()
    parts = token.translate(_JOINERS).split()
    if not any(map(str.isalpha, token)) or len(token) == 1:
        return ()
    if len(parts) == 1:
        return (_stem(token),)
    words = [term for part in parts if len(part) > 2 for term in _terms_of_token(part)]
    return (_stem(token), *words)


def _stem(word: str) -> str:
    return _STEMMER.analyze(word.translate(_JOINERS).replace(" ", "") or word)[0]
