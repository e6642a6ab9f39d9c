"""Find the packages whose version a reporter says that they must keep."""

from collections.abc import Sequence

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.table import PADDLE
from bot.patterns import any_of, contains, pattern
from bot.report.words import load_words
from bot.rules.releases import readings

_WORDS = load_words("reading/claims.toml")
_ANY_REFUSAL = any_of(_WORDS[name] for name in ("keeps", "no_downgrade", "no_upgrade"))
_PADDLE_NAMES = r"(?i:paddle(?:paddle)?(?:-gpu)?\b|飞桨)"
# What may stand between a verb and its package, and between the package and its version.
_TO_PACKAGE = r" ?(?:the |my |our )?`?"
_TO_VERSION = r"`? ?(?:version |[=>]= ?|v)?(?P<version>\d+(?:\.\d+){0,2})"
# "Stay on 2.x" is said of the suite.
_BARE_SERIES = r" ?(?P<version>\d)\.x"
_NO_OBJECT = r"(?:\W*$|[,.;，。了]| (?:it|because|since|as)\b| ?(?:to|到) ?\d)"


def is_refused(requirement: Requirement, setup: Machine) -> bool:
    """Whether the reporter's words rule out installing this: they need another version, or cannot move that way."""
    prose = setup.report.prose
    if not requirement.specifier or not contains(_ANY_REFUSAL, prose):
        return False
    name = PADDLE if requirement.name.startswith(PADDLE) else requirement.name
    package = _TO_PACKAGE + (_PADDLE_NAMES if name == PADDLE else rf"(?i:{name})\b")
    kept = pattern(_WORDS["keeps"] + package + _TO_VERSION).search(prose)
    if kept is None and name == setup.suite_package:
        kept = pattern(_WORDS["keeps"] + _BARE_SERIES).search(prose)
    if kept and not _allows(requirement.specifier, kept["version"]):
        return True
    goes_back = _is_downgrade(requirement.specifier, setup.installed.get(name, ()))
    refusal = _WORDS["no_downgrade" if goes_back else "no_upgrade"]
    return contains(f"(?m){refusal}(?:{package}|{_NO_OBJECT})", prose)


def _allows(wanted: SpecifierSet, version: str) -> bool:
    """Whether some release that begins with `version` is in range."""
    if any(wanted.contains(reading) for reading in readings(version, 3)):
        return True
    return any(bound.operator != "<" and bound.version.startswith(f"{version}.") for bound in wanted)


def _is_downgrade(wanted: SpecifierSet, installed: Sequence[Version]) -> bool:
    """With no installed version to compare, a range is taken for a downgrade unless it has a lower bound."""
    if not installed:
        return not any(bound.operator in (">", ">=") for bound in wanted)
    return all(Version(bound.version.removesuffix(".*")) <= installed[0] for bound in wanted)
