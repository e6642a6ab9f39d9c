"""The patterns by which a report gives each fact."""

from functools import cache

from bot.report.environment.patterns import cards, hardware, packages, products, suites, systems, versions
from bot.report.environment.patterns.model import FactPattern


@cache
def fact_patterns() -> tuple[FactPattern, ...]:
    return (
        *versions.PATTERNS,
        *systems.PATTERNS,
        *cards.PATTERNS,
        *hardware.PATTERNS,
        *products.PATTERNS,
        *suites.patterns(),
        *packages.patterns(),
    )
