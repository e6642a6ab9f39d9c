"""Deduce which series of Paddle printed a log, from its error layout and module paths."""

from functools import cache

from packaging.version import Version

from bot.patterns import Scanner
from bot.report import data
from bot.report.model import Deduction


@cache
def _signs() -> Scanner:
    return Scanner({sign.name: sign.sign for sign in data.releases().signs})


def deduce_version(log: str) -> Deduction | None:
    """The series that all signs allow. Signs that contradict each other come from several runs, and tell nothing."""
    names = _signs().names(log)
    if not names:
        return None
    signs = [sign for sign in data.releases().signs if sign.name in names]
    first = max((sign.first for sign in signs if sign.first), key=Version, default=None)
    last = min((sign.last for sign in signs if sign.last), key=Version, default=None)
    if first and last and Version(first) > Version(last):
        return None
    return Deduction(first=first, last=last, signs=tuple(names))
