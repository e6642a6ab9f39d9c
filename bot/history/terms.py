"""Cut Chinese and English text into the terms by which threads are searched and compared."""

import string
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise

import Stemmer

from bot.base import Frozen
from bot.report.data import load_table

_LONGEST_NAME = 60
_JOINERS = "-_."
_WITHOUT_JOINERS = str.maketrans("", "", _JOINERS)
_AT_JOINERS = str.maketrans(dict.fromkeys(_JOINERS, " "))
# Cutting bytes with `translate` and `split` takes a fraction of the time that a pattern does.
_MARKS = string.punctuation.translate(_WITHOUT_JOINERS).encode()
_AT_PUNCTUATION = bytes.maketrans(_MARKS, b" " * len(_MARKS))
_LANGUAGE_NAMES = {"c++": "cpp", "C++": "cpp", "c#": "csharp", "C#": "csharp"}


class SearchWords(Frozen):
    """`search.toml`. Each text is a list of words with spaces between them."""

    stop: str
    common: str
    synonyms: tuple[str, ...]


@cache
def search_words() -> SearchWords:
    return load_table(SearchWords, "reading/search.toml")


def terms_of(text: str, *, with_parts: bool = False) -> list[str]:
    """The terms of a text, in order. Synonyms share a term, and words that say nothing have none.

    With `with_parts`, a name such as `ctc_decoders` or `DataLoader` also gives the words that it is made of.
    """
    terms: list[str] = []
    for token in _tokens(text):
        if not token.isascii():
            terms += _chinese_terms(token)
        elif with_parts:
            terms += _terms_of_name(token)
        else:
            terms += _terms_of_name(token)[:1]
    return terms


def _tokens(text: str) -> Iterator[str]:
    """Latin words and names, and runs of Chinese."""
    text = unicodedata.normalize("NFKC", text)
    for spelling, name in _LANGUAGE_NAMES.items():
        text = text.replace(spelling, f" {name} ")
    for chunk in text.encode(errors="replace").translate(_AT_PUNCTUATION).decode().split():
        if chunk.isascii():
            yield chunk
        else:
            yield from ("".join(run) for script, run in groupby(chunk, _script) if script)


def _script(character: str) -> str | None:
    if character.isascii():
        return "latin"
    return "han" if "\u3400" <= character <= "\u9fff" else None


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


@cache
def _chinese_words() -> dict[str, list[str]]:
    """The listed words by their first character, longest first."""
    by_start: dict[str, list[str]] = {}
    for word in sorted(_vocabulary(), key=len, reverse=True):
        by_start.setdefault(word[0], []).append(word)
    return by_start


def _chinese_terms(text: str) -> Iterator[str]:
    """The longest listed word at each position, and pairs of the characters that lie between such words."""
    vocabulary, by_start = _vocabulary(), _chinese_words()
    unknown_from = 0
    for position, character in enumerate(text):
        if position < unknown_from:
            continue
        for word in by_start.get(character, ()):
            if text.startswith(word, position):
                yield from _pairs(text[unknown_from:position])
                if vocabulary[word]:
                    yield vocabulary[word]
                unknown_from = position + len(word)
                break
    yield from _pairs(text[unknown_from:])


def _pairs(characters: str) -> Iterator[str]:
    """A character on its own says too little."""
    return map("".join, pairwise(characters))


@lru_cache(8192)
def _terms_of_name(name: str) -> tuple[str, ...]:
    """The term of the whole, then those of its parts. A word that has no term has no parts either."""
    whole = _term_of_word(name)
    if not whole:
        return ()
    if name.isalnum() and name[1:].islower():
        return (whole,)
    at_capitals = "".join(
        f"{one} " if one.islower() and other.isupper() else one for one, other in pairwise(f"{name} ")
    )
    parts = at_capitals.translate(_AT_JOINERS).split()
    if len(parts) == 1:
        return (whole,)
    return whole, *filter(None, (_term_of_word(part) for part in parts if len(part) > 2))


def _term_of_word(word: str) -> str:
    """`PP-OCRv3` and `ppocrv3` have one term. A number, a single letter and a hash have none."""
    stem = _stem(word)
    if not 1 < len(stem) <= _LONGEST_NAME or not stem.isalnum():
        return ""
    return _vocabulary().get(stem, "" if stem.isdigit() else stem)


def _stem(word: str) -> str:
    joined = word.translate(_WITHOUT_JOINERS).lower()
    # A short word is more often a name, such as iOS, than a plural. A stemmer may not be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(joined)) if len(joined) > 3 else joined
