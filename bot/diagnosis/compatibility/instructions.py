"""Turn what a rule wants installed into a command and the sentences that go with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import rtoml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from bot.base import RESPONSES
from bot.diagnosis.compatibility.command import command_lines
from bot.diagnosis.compatibility.packages import Release, releases, series_pythons
from bot.diagnosis.compatibility.plan import Plan
from bot.diagnosis.compatibility.resolver import covers_card, on_platform, resolve
from bot.diagnosis.compatibility.setup import Setup
from bot.diagnosis.compatibility.table import PADDLE, PADDLE_GPU
from bot.diagnosis.rules import Askable, Text
from bot.diagnosis.versions import all_within, series_range
from bot.report.model import Build

# Beyond this, a plan is no longer a command to paste.
_MOST_EFFORT = 5
# A driver this new may serve a Pascal card or an RTX 50, and no one build covers both.
_FIRST_CUDA_OF_RTX_50 = Version("12.8")
# The names by which a rule asks for one build of Paddle, whichever the reporter has.
_BUILDS: dict[str, Build] = {PADDLE_GPU: "gpu", "paddlepaddle-cpu": "cpu"}
_LANGUAGES = ("en", "zh")


@dataclass(frozen=True, slots=True)
class Instructions:
    """What follows a step's own sentence; or, for a dead end, what stands in its place."""

    text: Text
    # The release of Paddle that is installed.
    release: str | None = None
    asks: tuple[Askable, ...] = ()
    is_dead_end: bool = False


def instructions_for(setup: Setup, requirements: Sequence[Requirement]) -> Instructions | None:
    """How this reporter can meet the requirements, or None if they do already, or do not use these packages."""
    named_build = next((_BUILDS[requirement.name] for requirement in requirements if requirement.name in _BUILDS), None)
    build = named_build or setup.build or "cpu"
    wanted = {_listed_name(requirement): str(requirement.specifier) for requirement in requirements}
    if PADDLE in wanted and not setup.uses_official_wheels:
        return None
    if not named_build and _is_met(setup, wanted):
        return None
    plan = resolve(setup, wanted, build)
    if plan is None:
        if _is_beyond_the_table(wanted):
            return None
        return Instructions(_why_not(setup, wanted, build), is_dead_end=True)
    if named_build and plan.paddle and len(wanted) == 1 and _is_installed(plan.paddle, setup):
        return None
    if plan.effort > _MOST_EFFORT:
        return Instructions(_too_far(plan), is_dead_end=True)
    return _instructions(plan, requirements, is_build_known=bool(named_build or setup.build))


def _listed_name(requirement: Requirement) -> str:
    return PADDLE if requirement.name in _BUILDS else canonicalize_name(requirement.name)


def _is_met(setup: Setup, wanted: dict[str, str]) -> bool:
    return all(all_within(setup.installed.get(name, ()), allowed) for name, allowed in wanted.items())


def _is_beyond_the_table(wanted: dict[str, str]) -> bool:
    """Whether a wanted release is too old or too new to be listed, so that nothing can be said of its wheels."""
    for package in wanted.keys() & releases().keys():
        if not any(all_within([release.version], wanted[package]) for release in releases()[package]):
            return True
    return False


def _is_installed(wheel: Release, setup: Setup) -> bool:
    """Whether the reporter has this build, of the same series."""
    if setup.has_both_packages or not all_within(setup.installed.get(PADDLE, ()), series_range(wheel.version)):
        return False
    stated = setup.report.environment.paddle_build
    if wheel.cuda is None:
        return stated == "cpu"
    return stated == "gpu" and setup.wheel_cuda == Version(wheel.cuda)


def _instructions(plan: Plan, requirements: Sequence[Requirement], *, is_build_known: bool) -> Instructions:
    release = str(plan.paddle.version) if plan.paddle else None
    notes = list(_notes(plan))
    if _card_decides(plan):
        return Instructions(_joined([*notes, _say("which_card")]), release, ("gpu_model",))
    asks: tuple[Askable, ...] = ()
    if plan.paddle and not is_build_known:
        notes.append(_say("cpu_package"))
        asks = ("gpu_model",)
    block = "\n".join(("```", *command_lines(plan, requirements), "```"))
    said = _joined(notes)
    return Instructions(Text(en=f"{said.en}\n{block}", zh=f"{said.zh}\n{block}"), release, asks)


def _card_decides(plan: Plan) -> bool:
    setup = plan.setup
    if plan.paddle is None or plan.paddle.cuda is None or setup.capability:
        return False
    if setup.wheel_cuda == Version(plan.paddle.cuda):
        return False
    known = setup.toolkit or setup.driver
    if known is None:
        return True
    return plan.paddle.version.major >= 3 and known >= _FIRST_CUDA_OF_RTX_50


def _notes(plan: Plan) -> Iterator[Text]:
    """What else has to change, or may have to."""
    setup = plan.setup
    if plan.in_new_environment:
        yield _say("other_python", setup.python, plan.pythons[0], plan.pythons[-1])
    elif plan.paddle and setup.python is None and _may_lack_python(plan):
        yield _say("pythons", plan.pythons[0], plan.pythons[-1])
    if plan.companions:
        yield _say("companions", ", ".join(map(_named, plan.companions)))
    if plan.needs_porting:
        yield _say("porting", setup.ceiling)
    if _card_decides(plan):
        return
    if plan.driver and setup.driver:
        yield _say("old_driver", plan.driver, setup.driver)
    elif plan.driver and (setup.cuda_hint or Version(plan.driver).major > 11):
        yield _say("driver", plan.driver)
    if plan.toolkit:
        yield _say("toolkit", plan.toolkit)


def _may_lack_python(plan: Plan) -> bool:
    """Whether the reporter's Python, which is not stated, may be one that has no wheel."""
    installed = plan.setup.installed.get(PADDLE)
    if not installed:
        return True
    possible = {python for version in installed for python in series_pythons(version)}
    return not possible.issubset(plan.pythons)


def _too_far(plan: Plan) -> Text:
    changes = [_named(release) for release in plan.chosen.values()]
    if plan.in_new_environment:
        changes.append(f"Python {plan.pythons[-1]}")
    if plan.toolkit:
        changes.append(f"CUDA {plan.toolkit}")
    sentences = [_say("too_far", ", ".join(changes))]
    if plan.driver and plan.setup.cuda_hint:
        sentences.append(_say("driver", plan.driver))
    if plan.needs_porting:
        sentences.append(_say("porting", plan.setup.ceiling))
    return _joined(sentences)


def _why_not(setup: Setup, wanted: dict[str, str], build: Build) -> Text:
    """What stands in the way of any plan."""
    names = {name: f"`{name}{allowed}`" for name, allowed in wanted.items()}
    if build == "gpu" and PADDLE in wanted:
        names[PADDLE] = f"`{PADDLE_GPU}{wanted[PADDLE]}`"
    platforms = " / ".join(setup.platforms)
    for package in wanted.keys() & releases().keys():
        found = on_platform(setup, package, wanted[package])
        if package == PADDLE:
            found = [wheel for wheel in found if (wheel.cuda is None) == (build == "cpu")]
        if not found:
            return _say("no_wheel", names[package], platforms)
        if package == PADDLE and (obstacle := _paddle_obstacle(setup, found, build, names[PADDLE])):
            return obstacle
    return _say("no_set", ", ".join(names.values()))


def _paddle_obstacle(setup: Setup, wheels: list[Release], build: Build, name: str) -> Text | None:
    wheels = [wheel for wheel in wheels if covers_card(wheel, setup, build)]
    if not wheels:
        return _say("no_card", name, setup.capability)
    faults = [setup.fault_of(wheel.version, build) for wheel in wheels]
    if faults[0] and all(faults):
        return _say("faulty", name, faults[0].sources[0].replace("//github.com/", "//redirect.github.com/"))
    return None


def _named(release: Release) -> str:
    return f"{release.package} {release.version}"


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return rtoml.load(RESPONSES / "templates" / "install.toml")


def _say(name: str, *values: object) -> Text:
    return Text.model_construct(
        None, **{language: _phrases()[name][language].format(*values) for language in _LANGUAGES}
    )


def _joined(sentences: Sequence[Text]) -> Text:
    english = " ".join(sentence.en for sentence in sentences)
    return Text.model_construct(en=english, zh="".join(sentence.zh for sentence in sentences))
