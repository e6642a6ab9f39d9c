"""Releases to install on a machine, and what else they make the reporter change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from packaging.version import Version

from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.packages import Constraint, Release, Versions, constraints
from bot.diagnosis.versions.tables import PADDLE
from bot.rules.releases import PYTHONS


@dataclass(frozen=True)
class InstallPlan:
    """Releases to install. `wanted` holds the range that a rule asks for, by package."""

    machine: Machine
    wanted: Mapping[str, str]
    chosen: Mapping[str, Release] = field(default_factory=dict)
    # The packages whose releases are not in the table, each with the range to install.
    unlisted: Mapping[str, str] = field(default_factory=dict)

    def with_release(self, release: Release) -> "InstallPlan":
        return replace(self, chosen={**self.chosen, release.package: release})

    def installs(self, package: str) -> bool:
        return package in self.chosen or package in self.unlisted

    @property
    def paddle(self) -> Release | None:
        return self.chosen.get(PADDLE)

    @cached_property
    def versions(self) -> Versions:
        replaced = {*self.wanted, *self.unlisted}
        kept = {name: found for name, found in self.machine.installed.items() if name not in replaced}
        return kept | {name: [release.version] for name, release in self.chosen.items()}

    @cached_property
    def pythons(self) -> list[str]:
        """The Pythons for which all chosen releases have a wheel, oldest first."""
        available = [release.pythons_on(self.machine.platforms) for release in self.chosen.values()]
        return [python for python in PYTHONS if all(python in pythons for pythons in available)]

    @property
    def in_new_environment(self) -> bool:
        """Whether the reporter's Python has no wheel of some chosen release."""
        return bool(self.chosen and self.machine.python) and self.machine.python not in self.pythons

    @property
    def is_possible(self) -> bool:
        """Whether the chosen releases can be installed together."""
        if self.in_new_environment and not self.machine.uses_official_wheels:
            return False
        clashes = (broken for broken in self._broken if broken.package in self.chosen and broken.other in self.chosen)
        return bool(self.pythons) and not any(clashes)

    def broken_constraint(self) -> Constraint | None:
        return self._broken[0] if self._broken else None

    @cached_property
    def _broken(self) -> list[Constraint]:
        """The constraints that this plan would break. One that it does not touch is not its business."""
        touched = (need for need in constraints() if need.package in self.chosen or need.other in self.chosen)
        return [need for need in touched if need.is_broken(self.versions, self.machine.platforms)]

    @property
    def companions(self) -> list[Release]:
        """The releases that no rule asked for, and that are not installed."""
        return [
            release
            for name, release in self.chosen.items()
            if name not in self.wanted and release.version not in self.machine.installed.get(name, ())
        ]

    @property
    def driver(self) -> str | None:
        """The CUDA that the driver must support, if nothing in the report shows that it does."""
        build = self.paddle and self.paddle.build
        if not build or not build.driver:
            return None
        hint = self.machine.cuda_hint
        return None if hint and hint >= Version(build.driver) else build.driver

    @property
    def toolkit(self) -> str | None:
        """The CUDA toolkit that must be installed, if nothing in the report shows that it is."""
        build = self.paddle and self.paddle.build
        if not build or not build.cuda or not build.needs_toolkit:
            return None
        installed = self.machine.toolkit
        return None if installed and _same_libraries(installed, Version(build.cuda)) else build.cuda

    @property
    def needs_porting(self) -> bool:
        """Whether the reporter's code uses an API that the chosen Paddle lacks."""
        too_new = self.machine.first_without_used_api
        return bool(self.paddle and too_new and self.paddle.version >= too_new)

    @property
    def needs_new_driver(self) -> bool:
        return bool(self.driver and self.machine.cuda_hint)

    @property
    def needs_other_toolkit(self) -> bool:
        return bool(self.toolkit and self.machine.toolkit)

    @property
    def changes_machine(self) -> bool:
        """Whether it takes another Python, driver or CUDA toolkit than the report shows."""
        return self.in_new_environment or self.needs_new_driver or self.needs_other_toolkit

    @property
    def changes_code(self) -> bool:
        """Whether the code must be ported: to a Paddle that lacks its APIs, or to a suite's other major version."""
        return self.needs_porting or any(map(self._is_other_major_of_suite, self.companions))

    def _is_other_major_of_suite(self, release: Release) -> bool:
        installed = self.machine.installed.get(release.package)
        if not installed or release.package != self.machine.suite_package:
            return False
        return installed[0].major != release.version.major


def _same_libraries(installed: Version, built_for: Version) -> bool:
    """From CUDA 11 on, the libraries of one major version have the same names."""
    if built_for.major >= 11 or len(installed.release) == 1:
        return installed.major == built_for.major
    return installed == built_for
