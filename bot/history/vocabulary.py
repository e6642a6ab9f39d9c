"""The tables in `responses/` by which threads are compared."""

from functools import cache

import rtoml

from bot.base import RESPONSES, Frozen
from bot.patterns import Scanner


class SearchWords(Frozen):
    """`search.toml`. Each text is a list of words with spaces between them."""

    stop: str
    common: str
    synonyms: tuple[str, ...]


class Wording(Frozen):
    """A named entry of `generic_errors.toml`."""

    pattern: str
    examples: tuple[str, ...]


@cache
def search_words() -> SearchWords:
    return SearchWords.model_validate(rtoml.load(RESPONSES / "reading/search.toml"))


def wordings(file: str) -> dict[str, Wording]:
    return {name: Wording.model_validate(entry) for name, entry in rtoml.load(RESPONSES / file).items()}


@cache
def scanner(file: str) -> Scanner:
    """Names the entries of a file that a text matches."""
    return Scanner({name: f"(?i){wording.pattern}" for name, wording in wordings(file).items()})
