"""What is said beside a command, or in place of one. The words are in `responses/templates/install.toml`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import rtoml
from packaging.version import Version

from bot.base import RESPONSES
from bot.diagnosis.escaping import redirect_link
from bot.diagnosis.versions.choose import on_platform
from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.packages import Release, releases
from bot.diagnosis.versions.plan import InstallPlan
from bot.diagnosis.versions.tables import PADDLE, PADDLE_GPU
from bot.report.model import Build
from bot.rules.model import Text
from bot.rules.releases import series_pythons

# Nearly every driver in use supports this, so it needs no warning.
_COMMON_CUDA = Version("11.0")


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return rtoml.load(RESPONSES / "templates" / "install.toml")


def say(name: str, *values: object) -> Text:
    phrase = _phrases()[name]
    return Text(en=phrase["en"].format(*values), zh=phrase["zh"].format(*values))


def joined(sentences: Iterable[Text], ending: str = "") -> Text:
    sentences = list(sentences)
    english = " ".join(sentence.en for sentence in sentences)
    chinese = "".join(sentence.zh for sentence in sentences)
    return Text(en=english + ending, zh=chinese + ending)


def software_notes(plan: InstallPlan) -> Iterator[Text]:
    """What a plan means for the reporter's Python, other packages and code."""
    machine = plan.machine
    if plan.in_new_environment:
        yield say("other_python", machine.python, plan.pythons[0], plan.pythons[-1])
    elif plan.paddle and _may_lack_python(plan):
        yield say("pythons", plan.pythons[0], plan.pythons[-1])
    if plan.companions:
        yield say("companions", ", ".join(map(_named, plan.companions)))
    if plan.needs_porting:
        yield say("porting", machine.first_without_used_api)


def _may_lack_python(plan: InstallPlan) -> bool:
    """Whether the reporter's Python is not stated, and may be one that has no wheel."""
    if plan.machine.python:
        return False
    installed = plan.machine.installed.get(PADDLE)
    if not installed:
        return True
    possible = {python for version in installed for python in series_pythons(version)}
    return not possible.issubset(plan.pythons)


def cuda_notes(plan: InstallPlan) -> Iterator[Text]:
    """What a plan's GPU build needs of the machine."""
    machine = plan.machine
    if plan.driver:
        if machine.driver:
            yield say("old_driver", plan.driver, machine.driver)
        elif machine.cuda_hint or Version(plan.driver) > _COMMON_CUDA:
            yield say("driver", plan.driver)
    if plan.toolkit:
        yield say("toolkit", plan.toolkit)
    if plan.paddle and machine.report.environment.os is None and not plan.paddle.covers(machine.capability, "windows"):
        yield say("linux_only")


def too_far(plan: InstallPlan) -> Text:
    """All that a plan changes, where that is too much for one command."""
    changes = [_named(release) for release in plan.chosen.values()]
    if plan.in_new_environment:
        changes.append(f"Python {plan.pythons[-1]}")
    if plan.toolkit:
        changes.append(f"CUDA {plan.toolkit}")
    sentences = [say("too_far", ", ".join(changes))]
    if plan.needs_new_driver:
        sentences.append(say("driver", plan.driver))
    if plan.needs_porting:
        sentences.append(say("porting", plan.machine.first_without_used_api))
    return joined(sentences)


def why_not(machine: Machine, wanted: Mapping[str, str], build: Build) -> Text:
    """What stands in the way of any plan."""
    for package, allowed in wanted.items():
        if package == PADDLE:
            if obstacle := _paddle_obstacle(machine, allowed, build):
                return obstacle
        elif package in releases() and not on_platform(machine, package, allowed):
            return _no_wheel(machine, f"`{package}{allowed}`")
    return say("no_set", ", ".join(f"`{package}{allowed}`" for package, allowed in wanted.items()))


def _paddle_obstacle(machine: Machine, allowed: str, build: Build) -> Text | None:
    name = f"`{PADDLE_GPU if build == 'gpu' else PADDLE}{allowed}`"
    wheels = [wheel for wheel in on_platform(machine, PADDLE, allowed) if wheel.kind == build]
    if not wheels:
        return _no_wheel(machine, name)
    wheels = [wheel for wheel in wheels if wheel.covers(machine.capability)]
    if not wheels:
        return say("no_card", name, machine.capability)
    faults = [machine.fault_of(wheel.version, build) for wheel in wheels]
    if faults[0] and all(faults):
        return joined(filter(None, [say("faulty", name, redirect_link(faults[0].sources[0])), faults[0].way_out]))
    return None


def _no_wheel(machine: Machine, name: str) -> Text:
    return say("no_wheel", name, " / ".join(machine.platforms))


def _named(release: Release) -> str:
    return f"{release.package} {release.version}"
