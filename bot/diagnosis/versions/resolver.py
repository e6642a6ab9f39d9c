"""Find the working set of versions that is nearest to a report's."""

import heapq
from collections.abc import Iterator, Mapping
from itertools import count

from packaging.version import Version

from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.packages import Release, releases
from bot.diagnosis.versions.plan import InstallPlan
from bot.diagnosis.versions.table import PADDLE
from bot.report.model import Build
from bot.rules import releases as versions
from bot.rules.releases import all_within

# Runs on every driver since 2020, and on most cards.
_SAFEST_CUDA = 11.8


def resolve(setup: Machine, wanted: Mapping[str, str], build: Build) -> InstallPlan | None:
    """The plan of least cost that installs each wanted package within its range, or None if there is none."""
    # A search by least cost first. Among equals, the plan that took the better release earlier wins.
    order = count()
    queue: list[tuple[int, tuple[int, ...], int, InstallPlan]] = []

    def push(plan: InstallPlan, ranks: tuple[int, ...]) -> None:
        heapq.heappush(queue, (plan.cost, ranks, next(order), plan))

    push(InstallPlan(setup, wanted), ())
    if setup.python and setup.uses_official_wheels:
        push(InstallPlan(setup, wanted, in_new_environment=True), ())
    while queue:
        _, ranks, _, plan = heapq.heappop(queue)
        extensions = _extensions(plan, build)
        if extensions is None:
            return plan
        for rank, extended in enumerate(filter(_has_a_python, extensions)):
            push(extended, (*ranks, rank))
    return None


def upgrade_for(setup: Machine) -> str | None:
    """The newest release of Paddle that is newer than the reporter's, and that asks for no other change."""
    environment = setup.report.environment
    if environment.paddle_version == "develop" or environment.product or not setup.uses_official_wheels:
        return None
    newer = _newer_range(setup)
    if setup.ceiling:
        newer += f",<{setup.ceiling}"
    for release in sorted(paddle_wheels(setup, newer, setup.build or "cpu"), key=_newest_first):
        plan = InstallPlan(setup, {PADDLE: newer}).with_release(release)
        if _has_a_python(plan) and plan.effort == 0 and not plan.broken_constraint():
            version = str(release.version)
            return None if version in setup.report.tried else version
    return None


def _newer_range(setup: Machine) -> str:
    current = setup.installed.get(PADDLE)
    if not current:
        return ">0"
    # A version that is only deduced may be the oldest that fits.
    floor = current[-1] if setup.report.environment.paddle_version else current[0]
    newer = f">={floor.base_version}" if floor.is_prerelease else f">{floor}"
    # A suite is written for the Paddle of its time, and may use any API that a later one removed.
    removal = versions.next_removal(current[-1]) if setup.suite_package else None
    return f"{newer},<{removal}" if removal else newer


def paddle_wheels(setup: Machine, allowed: str, build: Build) -> list[Release]:
    """The wheels of Paddle within a range that suit the platform and the card, and have no known fault there."""
    return [
        release
        for release in on_platform(setup, PADDLE, allowed)
        if release.kind == build and covers_card(release, setup) and not setup.fault_of(release.version, build)
    ]


def on_platform(setup: Machine, package: str, allowed: str) -> list[Release]:
    listed = releases()[package]
    return [
        release for release in listed if all_within([release.version], allowed) and release.pythons_on(setup.platforms)
    ]


def covers_card(wheel: Release, setup: Machine) -> bool:
    if wheel.build is None or wheel.build.cards is None or setup.capability is None:
        return True
    return all_within([setup.capability], wheel.build.cards)


def _extensions(plan: InstallPlan, build: Build) -> list[InstallPlan] | None:
    """The ways to settle the next open question of a plan, best first; or None if it is complete."""
    for package, allowed in _required(plan).items():
        if package not in plan.chosen and package not in plan.unlisted:
            return list(_with_package(plan, package, allowed, build))
    broken = plan.broken_constraint()
    if broken is None:
        return None
    extensions: list[InstallPlan] = []
    if broken.other not in plan.chosen:
        extensions += _with_package(plan, broken.other, broken.allowed, build)
    if broken.package not in plan.chosen and broken.package in releases():
        extensions += _with_package(plan, broken.package, "", build)
    return extensions


def _required(plan: InstallPlan) -> Mapping[str, str]:
    """What the rule wants; and in a new environment, Paddle and the suite too."""
    required = dict(plan.wanted)
    if plan.in_new_environment:
        required.setdefault(PADDLE, "")
        if plan.setup.suite_package in releases() and plan.setup.suite_package in plan.setup.installed:
            required.setdefault(plan.setup.suite_package, "")
    return required


def _with_package(plan: InstallPlan, package: str, allowed: str, build: Build) -> Iterator[InstallPlan]:
    setup = plan.setup
    if package not in releases():
        # A suite that is not in the table cannot be moved, only a library.
        if package in plan.wanted or package != setup.suite_package:
            yield plan.with_unlisted(package, allowed)
        return
    if package != PADDLE:
        found = on_platform(setup, package, allowed)
    elif setup.uses_official_wheels:
        found = paddle_wheels(setup, allowed, build)
    else:
        return
    yield from map(plan.with_release, sorted(found, key=lambda release: _nearest_first(release, setup)))


def _has_a_python(plan: InstallPlan) -> bool:
    python = plan.setup.python
    if python is None or plan.in_new_environment or not plan.chosen:
        return bool(plan.pythons)
    return python in plan.pythons


def _newest_first(release: Release) -> tuple[int, ...]:
    return tuple(-part for part in release.version.release)


def _nearest_first(release: Release, setup: Machine) -> tuple[object, ...]:
    """The installed series, then its major version, then the newest."""
    installed = setup.installed.get(release.package, [Version("0")])[-1]
    return (
        release.version.release[:2] != installed.release[:2],
        release.version.is_prerelease,
        release.version.major != installed.major,
        _newest_first(release),
        _cuda_distance(release, setup),
    )


def _cuda_distance(release: Release, setup: Machine) -> tuple[bool, float]:
    """The newest CUDA up to the one in use is best."""
    if release.cuda is None:
        return False, 0
    known = setup.toolkit or setup.wheel_cuda or setup.driver
    if known is None:
        return False, abs(float(release.cuda) - _SAFEST_CUDA)
    target = float(f"{known.major}.{known.minor}")
    return float(release.cuda) > target, abs(float(release.cuda) - target)
