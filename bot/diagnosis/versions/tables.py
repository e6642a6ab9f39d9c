"""The format of the tables in `responses/versions/`. docs/rules.md explains each key."""

from functools import cache
from typing import Annotated, Literal, Self

from packaging.requirements import Requirement
from packaging.version import Version
from pydantic import AfterValidator, Field, RootModel, model_validator

from bot.base import Frozen
from bot.report import data
from bot.report.model import Build, System
from bot.rules.model import Id, Patterns, Range, Text, Url

PADDLE = "paddlepaddle"
PADDLE_GPU = "paddlepaddle-gpu"

Platform = Literal["linux-x86_64", "linux-arm64", "windows-x86_64", "windows-arm64", "macos-x86_64", "macos-arm64"]


def _valid_version(text: str) -> str:
    Version(text)
    return text


def _valid_requirement(text: str) -> str:
    if not Requirement(text).specifier:
        raise ValueError("needs a range, as in `numpy<2`")
    return text


def _known_release(release: str) -> str:
    if all(release != series.newest for series in data.releases().series):
        raise ValueError(f"`{release}` is not the newest of a series in releases.toml")
    return release


def _known_suite(suite: str) -> str:
    if suite not in data.suites().packages:
        raise ValueError(f"`{suite}` is not in suites.toml")
    return suite


Number = Annotated[str, AfterValidator(_valid_version)]
RequirementText = Annotated[str, AfterValidator(_valid_requirement)]


class Sourced(Frozen):
    """An entry of the table, with the pages that bear it out."""

    sources: tuple[Url, ...] = Field(min_length=1)


class Drivers(Sourced):
    """For a driver's major version, the newest CUDA that it supports."""

    cuda: dict[int, Number]


class WheelBuild(Sourced):
    """One build of some releases of Paddle, and where it is published. One with no `cuda` is for the CPU."""

    releases: tuple[Annotated[str, AfterValidator(_known_release)], ...] = Field(min_length=1)
    suffix: Annotated[str, Field(pattern=r"^(\.post\d+)?$")] = ""
    cuda: Number | None = None
    driver: Number | None = None
    # For each system, the compute capabilities that a source vouches for.
    cards: dict[System, Range] = Field(default_factory=dict)
    needs_toolkit: bool = False
    index: Url | None = None
    links: Url | None = None

    @model_validator(mode="after")
    def _says_what_it_runs_on(self) -> Self:
        if len({self.cuda is None, self.driver is None, not self.cards}) > 1:
            raise ValueError("`cuda`, `driver` and `cards` go together")
        return self


class Fault(Sourced):
    """Releases of Paddle that are known to fail for some use."""

    releases: Range
    build: Build | None = None
    suites: tuple[Annotated[str, AfterValidator(_known_suite)], ...] = ()
    platforms: tuple[Platform, ...] = ()
    causes: tuple[Id, ...] = ()
    # The names of the systems on which these releases do not load at all.
    systems: Patterns = ()
    # What else must change, where no release is left to advise.
    way_out: Text | None = None


class Need(Sourced):
    """What some releases of a package need of another package."""

    id: Id | None = None
    package: RequirementText
    requires: RequirementText
    platforms: tuple[Platform, ...] = ()


class Compatibility(Frozen):
    """All that is kept by hand."""

    drivers: Drivers
    builds: tuple[WheelBuild, ...]
    faults: tuple[Fault, ...]
    needs: tuple[Need, ...]


class Published(Frozen):
    """One release on PyPI. With no `wheels`, it runs on any platform."""

    source: Url
    python: Range | None = None
    requires: tuple[RequirementText, ...] = ()
    wheels: dict[Platform, tuple[Number, ...]] = Field(default_factory=dict)


class Wheels(RootModel[dict[str, dict[Number, Published]]]):
    """Each package's releases, by version."""


@cache
def compatibility() -> Compatibility:
    return data.load_table(Compatibility, "versions/compatibility.toml")


@cache
def causes_with_faults() -> frozenset[str]:
    return frozenset(cause for fault in compatibility().faults for cause in fault.causes)


@cache
def published() -> dict[str, dict[str, Published]]:
    return data.load_table(Wheels, "versions/wheels.toml").root
