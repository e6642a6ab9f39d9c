"""Turn what a rule wants installed into a command and the sentences that go with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from bot.diagnosis.versions.choose import choose_plan
from bot.diagnosis.versions.command import command_lines
from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.packages import releases
from bot.diagnosis.versions.plan import InstallPlan
from bot.diagnosis.versions.sentences import cuda_notes, joined, say, software_notes, too_far, why_not
from bot.diagnosis.versions.tables import PADDLE, PADDLE_GPU
from bot.report.model import Build
from bot.rules.model import Text
from bot.rules.releases import all_within, series_range

# A driver this new may serve a Pascal card or an RTX 50, and no one build covers both.
_FIRST_CUDA_OF_RTX_50 = Version("12.8")
# The names by which a rule asks for one build of Paddle, whichever the reporter has.
_BUILDS: dict[str, Build] = {PADDLE_GPU: "gpu", "paddlepaddle-cpu": "cpu"}


@dataclass(frozen=True, slots=True)
class InstallAdvice:
    """What follows a step's own sentence; or, for a dead end, what stands in its place."""

    text: Text
    # The release of Paddle that it installs.
    release: str | None = None
    asks: tuple[str, ...] = ()
    is_dead_end: bool = False


def install_advice(machine: Machine, requirements: Sequence[Requirement]) -> InstallAdvice | None:
    """How this reporter can meet the requirements, or None if they do already, or do not use these packages."""
    wanted, named_build = _wanted(requirements)
    if not _can_advise(machine, wanted):
        return None
    if named_build is None and _is_met(machine, wanted):
        return None
    known_build = named_build or machine.build
    build = known_build or "cpu"
    plan = choose_plan(machine, wanted, build)
    if plan is None:
        return InstallAdvice(why_not(machine, wanted, build), is_dead_end=True)
    if named_build and _changes_no_build(plan):
        return None
    if plan.paddle and not plan.paddle.covers(machine.capability, machine.report.environment.os):
        return InstallAdvice(say("card_in_doubt", plan.paddle.version, machine.capability), is_dead_end=True)
    # That is no longer a command to paste.
    if plan.changes_code and (plan.changes_machine or len(plan.companions) > 1):
        return InstallAdvice(too_far(plan), is_dead_end=True)
    return _with_command(plan, requirements, is_build_known=known_build is not None)


def _wanted(requirements: Sequence[Requirement]) -> tuple[dict[str, str], Build | None]:
    """Each package's range, and the build of Paddle if one is named."""
    wanted, build = {}, None
    for requirement in requirements:
        name: str = canonicalize_name(requirement.name)
        if name in _BUILDS:
            name, build = PADDLE, _BUILDS[name]
        wanted[name] = str(requirement.specifier)
    return wanted, build


def _can_advise(machine: Machine, wanted: Mapping[str, str]) -> bool:
    """Not on a build for another chip, nor on a release that is too old or too new to be in the table."""
    if PADDLE in wanted and not machine.uses_official_wheels:
        return False
    for package in wanted.keys() & releases().keys():
        if not any(all_within([release.version], wanted[package]) for release in releases()[package]):
            return False
    return True


def _is_met(machine: Machine, wanted: Mapping[str, str]) -> bool:
    return all(all_within(machine.installed.get(name, ()), allowed) for name, allowed in wanted.items())


def _changes_no_build(plan: InstallPlan) -> bool:
    """Whether all that a plan installs is the build of Paddle that the reporter has, of the same series."""
    machine, wheel = plan.machine, plan.paddle
    if wheel is None or len(plan.wanted) > 1 or machine.has_both_packages:
        return False
    if wheel.kind != machine.report.environment.paddle_build:
        return False
    if wheel.cuda and machine.wheel_cuda != Version(wheel.cuda):
        return False
    return all_within(machine.installed.get(PADDLE, ()), series_range(wheel.version))


def _with_command(plan: InstallPlan, requirements: Sequence[Requirement], *, is_build_known: bool) -> InstallAdvice:
    release = str(plan.paddle.version) if plan.paddle else None
    notes = list(software_notes(plan))
    is_build_in_doubt = plan.paddle is not None and not is_build_known
    if is_build_in_doubt and plan.machine.has_paddle:
        # The CPU package, installed over the GPU one, breaks both.
        return InstallAdvice(joined([*notes, say("which_package")]), release, ("paddle_build", "paddle_version"))
    if _card_decides(plan):
        return InstallAdvice(joined([*notes, say("which_card")]), release, ("gpu_model",))
    notes += cuda_notes(plan)
    asks: tuple[str, ...] = ()
    if is_build_in_doubt:
        notes.append(say("cpu_package"))
        asks = ("gpu_model",)
    block = "\n".join(("", "```", *command_lines(plan, requirements), "```"))
    return InstallAdvice(joined(notes, block), release, asks)


def _card_decides(plan: InstallPlan) -> bool:
    """Whether the report says too little of the card and the driver to choose a GPU build."""
    machine, wheel = plan.machine, plan.paddle
    if wheel is None or wheel.cuda is None or machine.capability:
        return False
    if machine.wheel_cuda == Version(wheel.cuda):
        return False
    known = machine.toolkit or machine.driver
    if known is None:
        return True
    return wheel.version.major >= 3 and known >= _FIRST_CUDA_OF_RTX_50
