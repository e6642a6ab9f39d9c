"""The patterns by which a report gives each fact, from `facts.toml`."""

from enum import IntEnum
from functools import cache, cached_property
from typing import Annotated

from pydantic import BeforeValidator

from bot.base import Frozen
from bot.patterns import any_of
from bot.report import data
from bot.report.words import with_grammar


class Weight(IntEnum):
    """How far a mention can be trusted. The heaviest mention of a fact decides it."""

    HINTED = 1
    COMMAND = 2  # in a command, a path or a list of devices
    SAID = 3
    NEAR_FAILURE = 4  # said in the clause that tells of the failure
    FIELD = 5
    SHOWN = 6  # printed by the run itself


class FactPattern(Frozen):
    """The ways to write a fact that have one weight. The file explains the keys."""

    weight: Annotated[Weight, BeforeValidator(lambda name: Weight[name.upper()])]
    value: str | None = None
    patterns: tuple[str, ...]
    examples: tuple[str, ...] | dict[str, str]

    @cached_property
    def source(self) -> str:
        return with_grammar(any_of(self.patterns), grammar())

    @cached_property
    def is_loose(self) -> bool:
        """A loose pattern is never trusted in a log, and in prose its weight depends on the sentence around it."""
        return self.weight == Weight.SAID


class _FactsFile(Frozen):
    grammar: dict[str, str]
    facts: dict[str, tuple[FactPattern, ...]]


@cache
def _file() -> _FactsFile:
    return data.load_table(_FactsFile, "reading/facts.toml")


@cache
def fact_patterns() -> dict[str, tuple[str, FactPattern]]:
    """Each entry with the fact that it gives, in the file's order, by a name such as `os 2`."""
    facts = _file().facts
    return {f"{fact} {number}": (fact, entry) for fact in facts for number, entry in enumerate(facts[fact], 1)}


@cache
def grammar() -> dict[str, str]:
    """The pieces that the patterns share, by name."""
    suites = data.suites()
    suite_names = (name.replace("paddle", "paddle[ _-]?") for name in suites.by_package)
    packages = (name.replace("-", "[-_]") for name in sorted(suites.known_packages, key=len, reverse=True))
    return _file().grammar | {"SUITE": f"({any_of(suite_names)})", "KNOWN_PACKAGE": any_of(packages)}
