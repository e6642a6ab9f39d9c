"""Choose the releases to install: of those that suit the machine, the installed series, or else the newest."""

from collections.abc import Mapping
from dataclasses import replace

from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.packages import Release, releases
from bot.diagnosis.versions.plan import InstallPlan
from bot.diagnosis.versions.tables import PADDLE
from bot.report.model import Build
from bot.rules.releases import all_within, next_removal

# Runs on every driver since 2020, and on most cards.
_SAFEST_CUDA = 11.8


def choose_plan(machine: Machine, wanted: Mapping[str, str], build: Build) -> InstallPlan | None:
    """A plan that installs each wanted package within its range, and what must move with it. None if there is none."""
    plan: InstallPlan | None = InstallPlan(machine, wanted)
    while plan and (needed := _next_package(plan)):
        plan = _with_package(plan, *needed, build)
    if plan is None or plan.broken_constraint():
        return None
    return plan


def upgrade_for(machine: Machine) -> str | None:
    """The newest release of Paddle that is newer than the reporter's, and that asks for no other change."""
    environment = machine.report.environment
    if environment.paddle_version == "develop" or environment.product or not machine.uses_official_wheels:
        return None
    newer = _newer_range(machine)
    wheels = paddle_wheels(machine, newer, machine.build or "cpu")
    for wheel in sorted(wheels, key=lambda wheel: wheel.version, reverse=True):
        plan = InstallPlan(machine, {PADDLE: newer}).with_release(wheel)
        if plan.changes_machine or plan.changes_code or plan.broken_constraint():
            continue
        if wheel.covers(machine.capability, machine.report.environment.os):
            return None if str(wheel.version) in machine.report.tried else str(wheel.version)
    return None


def _newer_range(machine: Machine) -> str:
    current = machine.installed.get(PADDLE)
    if not current:
        return ">0"
    # A version that is only deduced may be the oldest that fits.
    floor = current[-1] if machine.report.environment.paddle_version else current[0]
    newer = f">={floor.base_version}" if floor.is_prerelease else f">{floor}"
    # A suite is written for the Paddle of its time, and may use any API that a later one removed.
    removal = next_removal(current[-1]) if machine.suite_package else None
    return f"{newer},<{removal}" if removal else newer


def paddle_wheels(machine: Machine, allowed: str, build: Build) -> list[Release]:
    """The wheels of Paddle within a range that may suit the platform and the card, and have no known fault there."""
    return [
        wheel
        for wheel in on_platform(machine, PADDLE, allowed)
        if wheel.kind == build and wheel.covers(machine.capability) and not machine.fault_of(wheel.version, build)
    ]


def on_platform(machine: Machine, package: str, allowed: str) -> list[Release]:
    within = (release for release in releases()[package] if all_within([release.version], allowed))
    return [release for release in within if release.pythons_on(machine.platforms)]


def _next_package(plan: InstallPlan) -> tuple[str, str] | None:
    """A package that the plan has yet to choose a release of, and its range."""
    required = dict(plan.wanted)
    if plan.in_new_environment:
        required.setdefault(PADDLE, "")
        suite = plan.machine.suite_package
        if suite in releases() and suite in plan.machine.installed:
            required.setdefault(suite, "")
    for package, allowed in required.items():
        if not plan.installs(package):
            return package, allowed
    broken = plan.broken_constraint()
    if broken is None:
        return None
    if not plan.installs(broken.other):
        return broken.other, broken.allowed
    if not plan.installs(broken.package) and broken.package in releases():
        return broken.package, ""
    return None


def _with_package(plan: InstallPlan, package: str, allowed: str, build: Build) -> InstallPlan | None:
    machine = plan.machine
    if package not in releases():
        # A suite that is not in the table cannot be moved, only a library.
        is_movable = package in plan.wanted or package != machine.suite_package
        return replace(plan, unlisted={**plan.unlisted, package: allowed}) if is_movable else None
    if package != PADDLE:
        found = on_platform(machine, package, allowed)
    elif machine.uses_official_wheels:
        found = paddle_wheels(machine, allowed, build)
    else:
        return None
    nearest_first = sorted(found, key=lambda release: _distance(release, machine))
    possible = (plan for plan in map(plan.with_release, nearest_first) if plan.is_possible)
    return min(possible, key=_side_effects, default=None)


def _side_effects(plan: InstallPlan) -> tuple[bool, ...]:
    """What else a plan makes the reporter change, the least welcome first."""
    return (
        plan.changes_code,
        plan.broken_constraint() is not None,
        plan.needs_new_driver,
        _risks_the_code(plan),
        plan.in_new_environment,
        plan.needs_other_toolkit,
    )


def _risks_the_code(plan: InstallPlan) -> bool:
    """Whether it moves to a Paddle that removed any API, though the rule would let the reporter keep theirs."""
    installed = plan.machine.installed.get(PADDLE)
    if not installed or plan.paddle is None or not all_within(installed, plan.wanted.get(PADDLE, "")):
        return False
    removal = next_removal(installed[-1])
    return removal is not None and plan.paddle.version >= removal


def _distance(release: Release, machine: Machine) -> tuple[object, ...]:
    """The installed series is nearest, then its major version, then the newest."""
    installed = machine.installed.get(release.package)
    series = installed[-1].release[:2] if installed else ()
    return (
        release.version.release[:2] != series,
        release.version.is_prerelease,
        release.version.release[:1] != series[:1],
        [-part for part in release.version.release],
        # The rest choose among the builds of one release.
        not release.covers(machine.capability, machine.report.environment.os),
        _cuda_distance(release, machine),
    )


def _cuda_distance(release: Release, machine: Machine) -> tuple[bool, float]:
    """The newest CUDA up to the one in use is best."""
    if release.cuda is None:
        return False, 0
    known = machine.toolkit or machine.wheel_cuda or machine.driver
    if known is None:
        return False, abs(float(release.cuda) - _SAFEST_CUDA)
    target = float(f"{known.major}.{known.minor}")
    return float(release.cuda) > target, abs(float(release.cuda) - target)
