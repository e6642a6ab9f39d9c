"""Which releases a report may be about, and which APIs they have."""

from collections.abc import Sequence
from functools import cache, lru_cache

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from bot.patterns import contains
from bot.report import data
from bot.report.model import Report

# Oldest first.
PYTHONS = ("2.7", *(f"3.{minor}" for minor in range(5, 16)))


@cache
def _series() -> list[Version]:
    return [Version(series.newest) for series in data.releases().series]


def newest() -> str:
    return data.releases().series[-1].newest


def readings(text: str | None, parts: int = 2) -> list[Version]:
    """The lowest and highest version that `text` may mean, where a whole one has this many parts."""
    try:
        version = Version(text or "")
    except InvalidVersion:
        return []
    if len(version.release) >= parts:
        return [version]
    return [version, Version(f"{version.base_version}.99")]


def _last_of(series: str) -> Version:
    wanted = Version(series).release[:2]
    return next((version for version in _series() if version.release[:2] == wanted), readings(series, 3)[-1])


def paddle_readings(report: Report) -> list[Version]:
    """The releases of Paddle that the report allows, oldest first; none if it gives no clue."""
    if stated := report.environment.paddle_version:
        found = readings(stated, 3)
        return [found[0], _last_of(stated)] if len(found) > 1 else found
    if (deduced := report.deduced_paddle_version) is None:
        return []
    first, last = Version(deduced.first or "0"), _last_of(deduced.last or newest())
    return [first, *(version for version in _series() if first < version < last), last]


def series_range(version: Version) -> str:
    return f"=={version.major}.{version.minor}.*"


def all_within(versions: Sequence[Version], source: str) -> bool:
    """Whether all versions are in a range. A pre-release counts as its release, unless the range names one."""
    return bool(versions) and all(_is_within(version, source) for version in versions)


@lru_cache(8192)
def _is_within(version: Version, source: str) -> bool:
    names_prerelease = any(letters in source for letters in ("a", "b", "rc", "dev"))
    return SpecifierSet(source).contains(version if names_prerelease else version.base_version, prereleases=True)


@cache
def pythons_within(allowed: str) -> list[str]:
    return [python for python in PYTHONS if all_within([Version(python)], allowed)]


def series_pythons(version: Version) -> Sequence[str]:
    """The Pythons that a release of Paddle may run on."""
    for series in data.releases().series:
        if Version(series.newest).release[:2] == version.release[:2]:
            return pythons_within(series.python)
    return PYTHONS


def first_without_used_api(report: Report) -> Version | None:
    """The first release of Paddle that lacks an API which the reporter's code uses."""
    current = paddle_readings(report)
    removals = []
    for removal in data.releases().removed:
        is_implied = bool(current) and current[-1] < Version(removal.needed_before)
        if is_implied or contains(removal.sign, report.text):
            removals.append(Version(removal.since))
    # Code that runs on a release cannot depend on what was gone before it.
    return min((since for since in removals if not current or since > current[0]), default=None)


def next_removal(after: Version) -> Version | None:
    """The first later release of Paddle that removed any API."""
    removals = (Version(removal.since) for removal in data.releases().removed)
    return min((since for since in removals if since > after), default=None)
