"""Which releases a report may be about, and which one it could move to."""

from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from bot.patterns import contains
from bot.report import data
from bot.report.model import Report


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


@cache
def _range(source: str) -> SpecifierSet:
    return SpecifierSet(source)


def all_within(versions: list[Version], source: str) -> bool:
    """Whether all versions are in a range. A pre-release counts as its release, unless the range names one."""
    allowed = _range(source)
    exact = any(letter in source for letter in ("a", "b", "rc", "dev"))
    return bool(versions) and all(
        allowed.contains(version if exact else version.base_version, prereleases=True) for version in versions
    )


def upgrade_for(report: Report) -> str | None:
    """The newest release that is newer than the reporter's, and on which their code and their Python still run."""
    environment, releases = report.environment, data.releases()
    if environment.paddle_version == "develop":
        return None
    current = paddle_readings(report) or [Version("0")]
    # A version that is only deduced may be the oldest that fits.
    floor = current[-1] if environment.paddle_version else current[0]
    removed = [
        Version(removal.since)
        for removal in releases.removed
        if Version("0") < current[-1] < Version(removal.needed_before) or contains(removal.sign, report.text)
    ]
    # Code that runs on a release cannot depend on what was gone before it.
    ceiling = min((version for version in removed if version > current[0]), default=None)
    for series, version in zip(reversed(releases.series), reversed(_series()), strict=True):
        python_fits = not environment.python_version or _range(series.python).contains(environment.python_version)
        if version > floor and python_fits and (ceiling is None or version < ceiling):
            return series.newest
    return None
