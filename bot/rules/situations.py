"""Situations: conditions that many rules share, kept by name in `responses/rules/situations.toml`."""

from functools import cache

import rtoml
from pydantic import TypeAdapter

from bot.base import RESPONSES, Frozen
from bot.rules.model import TRUSTED, Condition, Examples, OneOrMore, Patterns


class Situation(Frozen):
    """Something that a report may show, such as a C++ program or a run with one thread."""

    when: OneOrMore[Condition]
    unless: OneOrMore[Condition] = ()
    # Advice that cannot be followed in this situation, by the words and commands in its English text.
    rules_out: Patterns = ()
    examples: Examples


@cache
def situations() -> dict[str, Situation]:
    content = rtoml.load(RESPONSES / "rules/situations.toml")
    return TypeAdapter(dict[str, Situation]).validate_python(content, context=TRUSTED)
