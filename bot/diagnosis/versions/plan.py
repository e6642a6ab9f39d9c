"""A set of changes to a setup, and how much it asks of the reporter."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from packaging.version import Version

from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.packages import PYTHONS, Constraint, Release, Versions, constraints
from bot.diagnosis.versions.table import PADDLE
from bot.rules.releases import all_within, next_removal

# The effort of each kind of change.
_PACKAGE = 1
_DRIVER_IN_DOUBT = 1
_ENVIRONMENT = 2  # another Python, or another CUDA toolkit
_DRIVER = 3
_RISK = 3  # a Paddle that lacks APIs which the code may use
_CODE = 4  # another major version of a suite, or an API that is gone


@dataclass(frozen=True)
class InstallPlan:
    """Releases to install. `wanted` holds the range that a rule asks for, by package."""

    setup: Machine
    wanted: Mapping[str, str]
    chosen: Mapping[str, Release] = field(default_factory=dict)
    # The packages whose releases are not in the table, each with the range to install.
    unlisted: Mapping[str, str] = field(default_factory=dict)
    in_new_environment: bool = False

    def with_release(self, release: Release) -> "InstallPlan":
        return replace(self, chosen={**self.chosen, release.package: release})

    def with_unlisted(self, package: str, allowed: str) -> "InstallPlan":
        return replace(self, unlisted={**self.unlisted, package: allowed})

    @property
    def paddle(self) -> Release | None:
        return self.chosen.get(PADDLE)

    @cached_property
    def versions(self) -> Versions:
        kept = {name: found for name, found in self.setup.installed.items() if name not in self.unlisted}
        return kept | {name: [release.version] for name, release in self.chosen.items()}

    @cached_property
    def pythons(self) -> list[str]:
        """The Pythons for which all chosen releases have a wheel, oldest first."""
        available = [release.pythons_on(self.setup.platforms) for release in self.chosen.values()]
        return [python for python in PYTHONS if all(python in pythons for pythons in available)]

    def broken_constraint(self) -> Constraint | None:
        """A constraint that this plan would break. One that it does not touch is not its business."""
        for constraint in constraints():
            is_touched = constraint.package in self.chosen or constraint.other in self.chosen
            if is_touched and constraint.is_broken(self.versions, self.setup.platforms):
                return constraint
        return None

    @property
    def companions(self) -> list[Release]:
        """The releases that no rule asked for, and that are not installed."""
        return [
            release
            for name, release in self.chosen.items()
            if name not in self.wanted and release.version not in self.setup.installed.get(name, ())
        ]

    @property
    def driver(self) -> str | None:
        """The CUDA that the driver must support, if nothing in the report shows that it does."""
        build = self.paddle and self.paddle.build
        if not build or not build.driver:
            return None
        hint = self.setup.cuda_hint
        return None if hint and hint >= Version(build.driver) else build.driver

    @property
    def toolkit(self) -> str | None:
        """The CUDA toolkit that must be installed, if nothing in the report shows that it is."""
        build = self.paddle and self.paddle.build
        if not build or not build.cuda or not build.needs_toolkit:
            return None
        installed = self.setup.toolkit
        return None if installed and _same_libraries(installed, Version(build.cuda)) else build.cuda

    @property
    def needs_porting(self) -> bool:
        """Whether the reporter's code uses an API that the chosen Paddle lacks."""
        ceiling = self.setup.ceiling
        return bool(self.paddle and ceiling and self.paddle.version >= ceiling)

    @cached_property
    def effort(self) -> int:
        """What the reporter is known to have to change, beyond what the rule asks for."""
        effort = sum(map(self._effort_of, self.companions))
        if self.in_new_environment:
            effort += _ENVIRONMENT
        if self.toolkit and self.setup.toolkit:
            effort += _ENVIRONMENT
        if self.driver and self.setup.cuda_hint:
            effort += _DRIVER if self.setup.driver else _DRIVER_IN_DOUBT
        if self.needs_porting:
            effort += _CODE
        return effort

    @property
    def cost(self) -> int:
        """The effort, and the risk of leaving a Paddle that the rule would let the reporter keep."""
        installed = self.setup.installed.get(PADDLE)
        if not installed or self.paddle is None or not all_within(installed, self.wanted.get(PADDLE, "")):
            return self.effort
        removal = next_removal(installed[-1])
        return self.effort + _RISK if removal and self.paddle.version >= removal else self.effort

    def _effort_of(self, release: Release) -> int:
        installed = self.setup.installed.get(release.package)
        is_suite = release.package == self.setup.suite_package
        if is_suite and installed and installed[0].major != release.version.major:
            return _CODE
        return _PACKAGE


def _same_libraries(installed: Version, built_for: Version) -> bool:
    """From CUDA 11 on, the libraries of one major version have the same names."""
    if built_for.major >= 11 or len(installed.release) == 1:
        return installed.major == built_for.major
    return installed == built_for
