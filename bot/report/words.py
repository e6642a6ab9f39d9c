"""Word lists: patterns that are kept in `responses/`, each with a name and examples."""

from collections.abc import Mapping

import rtoml
from pydantic import TypeAdapter

from bot.base import RESPONSES, Frozen
from bot.patterns import any_of


class Phrasing(Frozen):
    """One way to say what a list stands for."""

    pattern: str
    examples: tuple[str, ...]


_WORD_LISTS = TypeAdapter(dict[str, dict[str, Phrasing]])


def load_entries(file: str) -> dict[str, dict[str, Phrasing]]:
    """The entries of a file, by the list's name and then by their own."""
    return _WORD_LISTS.validate_python(rtoml.load(RESPONSES / file))


def with_grammar(source: str, grammar: Mapping[str, str]) -> str:
    """A pattern with each name such as `<CLASS>` written out. A piece of the grammar may use those after it."""
    for name, meaning in grammar.items():
        source = source.replace(f"<{name}>", meaning)
    return source


def load_words(file: str) -> dict[str, str]:
    """For each list of a file, one pattern for any of its entries. It ignores letter case."""
    return {
        name: f"(?i:{any_of(entry.pattern for entry in entries.values())})"
        for name, entries in load_entries(file).items()
    }
