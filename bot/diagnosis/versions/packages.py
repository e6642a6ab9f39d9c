"""The two tables as one list of what can be installed, and one of what each release requires."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import get_args

from packaging.requirements import Requirement
from packaging.version import Version

from bot.diagnosis.versions.tables import PADDLE, PADDLE_GPU, Platform, Published, WheelBuild, compatibility, published
from bot.report.model import Build, System
from bot.rules.releases import PYTHONS, all_within, pythons_within, series_pythons, series_range

PLATFORMS: tuple[Platform, ...] = get_args(Platform)
_BUILD_PLATFORMS: tuple[Platform, ...] = ("linux-x86_64", "windows-x86_64")
_SYSTEM_NAMES = {"linux": "Linux", "windows": "Windows", "macos": "Darwin"}

# For each package, the lowest and highest version that it may have.
Versions = Mapping[str, Sequence[Version]]


@dataclass(frozen=True, eq=False)
class Release:
    """Something that pip can install. Paddle's CPU and GPU packages are both `paddlepaddle` here."""

    package: str
    version: Version
    pythons: Mapping[Platform, Sequence[str]]
    build: WheelBuild | None = None

    @property
    def cuda(self) -> str | None:
        return self.build.cuda if self.build else None

    @property
    def kind(self) -> Build:
        return "gpu" if self.cuda else "cpu"

    def covers(self, capability: Version | None, system: System | None = None) -> bool:
        """Whether it is known to run on a card of this capability: on this system, or with none named, on any."""
        if capability is None or self.build is None or not self.build.cards:
            return True
        ranges = (cards for name, cards in self.build.cards.items() if system in (None, name))
        return any(all_within([capability], cards) for cards in ranges)

    def pythons_on(self, platforms: Sequence[Platform]) -> set[str]:
        """The Pythons for which each of these platforms has a wheel."""
        return set(PYTHONS).intersection(*(self.pythons.get(platform, ()) for platform in platforms))


@dataclass(frozen=True, slots=True)
class Constraint:
    """While `package` is within `releases`, `other` must be within `allowed`."""

    package: str
    releases: str
    other: str
    allowed: str
    platforms: frozenset[Platform]
    # Set where a rule may make a finding of it.
    id: str | None = None

    def is_broken(self, versions: Versions, platforms: Sequence[Platform]) -> bool:
        """Whether it is broken whichever of the possible versions and platforms the reporter has."""
        if self.package not in versions or self.other not in versions:
            return False
        if not self.platforms.issuperset(platforms) or not all_within(versions[self.package], self.releases):
            return False
        return not any(all_within([version], self.allowed) for version in versions[self.other])


@cache
def releases() -> dict[str, list[Release]]:
    """The releases of each package that are worth advising."""
    listed = {
        package: [Release(package, Version(version), _pythons(release)) for version, release in found.items()]
        for package, found in published().items()
        if package != PADDLE_GPU
    }
    for build in compatibility().builds:
        for version in build.releases:
            listed[PADDLE].append(Release(PADDLE, Version(version), _build_pythons(build, version), build))
    return listed


def _pythons(release: Published) -> Mapping[Platform, Sequence[str]]:
    return release.wheels or dict.fromkeys(PLATFORMS, pythons_within(release.python or ">=3"))


def _build_pythons(build: WheelBuild, version: str) -> Mapping[Platform, Sequence[str]]:
    is_on_pypi = build.index is None and build.links is None
    if is_on_pypi:
        on_pypi = published()[PADDLE_GPU].get(version)
        return on_pypi.wheels if on_pypi else {}
    return dict.fromkeys(_BUILD_PLATFORMS, series_pythons(Version(version)))


@cache
def constraints() -> list[Constraint]:
    """Those kept by hand, then those from metadata."""
    found = []
    for need in compatibility().needs:
        package, other = Requirement(need.package), Requirement(need.requires)
        platforms = frozenset(need.platforms or PLATFORMS)
        found.append(
            Constraint(package.name, str(package.specifier), other.name, str(other.specifier), platforms, need.id)
        )
    for name, versions in published().items():
        for version, release in versions.items():
            # Only the newest of a series is listed, and it stands for the others.
            series = series_range(Version(version))
            for other in map(Requirement, release.requires):
                found.append(Constraint(name, series, other.name, str(other.specifier), _platforms_of(other)))
    return found


def _platforms_of(requirement: Requirement) -> frozenset[Platform]:
    marker = requirement.marker
    if marker is None:
        return frozenset(PLATFORMS)
    systems = {system for system, name in _SYSTEM_NAMES.items() if marker.evaluate({"platform_system": name})}
    return frozenset(platform for platform in PLATFORMS if platform.partition("-")[0] in systems)
