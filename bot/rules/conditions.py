"""Test a rule's conditions against a report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from packaging.version import Version

from bot.patterns import Match
from bot.report.model import Environment, Report, Signature
from bot.report.ownership import fails_in_suite
from bot.rules import releases as versions
from bot.rules.mentions import find_denied, find_undenied
from bot.rules.model import CHOICE_KEYS, PATTERN_KEYS, VERSION_KEYS, Condition, RulePattern
from bot.rules.situations import situations
from bot.rules.templating import Deferred, Values, passes

# `conflicts` and `upgrade` come from the tables of versions, and a diagnosis adds them.
VALUE_NAMES = frozenset(
    {
        *Environment.model_fields,
        *("packages", "conflicts", "capability", "exception", "operator", "in_suite", "newest", "upgrade"),
    }
)
_WHOLE_NAMES = ("exception", "operator", "gpu", "suite")
_NO_ERROR = Signature(exception=None, operator=None, message="")


class MatchInput:
    """What conditions are tested against: a report, and one reading of its error."""

    def __init__(self, report: Report, signature: Signature | None) -> None:
        self.report = report
        self.signature = signature or _NO_ERROR
        self._situations: dict[str, bool] = {}

    def is_in(self, name: str) -> bool:
        """Whether the report shows this situation."""
        if name not in self._situations:
            situation = situations()[name]
            self._situations[name] = match_conditions(situation.when, situation.unless, self, {}) is not None
        return self._situations[name]

    @cached_property
    def texts(self) -> dict[str, str]:
        report, signature = self.report, self.signature
        frames = (
            f"{frame.file} in {frame.function}: {frame.code}" if frame.file else frame.function
            for frame in signature.frames
        )
        return {
            "error": signature.text,
            "exception": signature.exception or "",
            "operator": signature.operator or "",
            "gpu": report.environment.gpu_model or "",
            "suite": report.environment.suite or "",
            "frames": "\n".join(frames),
            "log": report.log,
            "prose": report.prose,
            "text": report.text,
            "mentions": report.prose,
            "denied": report.prose,
        }

    @cached_property
    def versions(self) -> dict[str, list[Version]]:
        environment = self.report.environment
        return {
            "paddle": versions.paddle_readings(self.report),
            "cuda": versions.readings(environment.cuda_version),
            "cudnn": versions.readings(environment.cudnn_version),
            "python": versions.readings(environment.python_version),
            "driver_cuda": versions.readings(environment.driver_cuda_version),
            "wheel_cuda": versions.readings(environment.wheel_cuda_version),
            "capability": versions.readings(self.report.environment.capability),
            "suite_version": versions.readings(environment.suite_version, 3),
        }

    @cached_property
    def values(self) -> Values:
        """What templates and tests may name. None stands for a value that the report lacks."""
        return self.report.environment.model_dump() | {
            "packages": self.report.packages,
            "capability": self.report.environment.capability,
            "exception": self.signature.exception,
            "operator": self.signature.operator,
            "in_suite": Deferred(partial(fails_in_suite, self.signature)),
            "newest": versions.newest(),
        }


@dataclass(slots=True)
class ConditionMatch:
    """Why a condition holds, and the values that its patterns captured."""

    captured: dict[str, str] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    # The part of the error that matched, and where it begins.
    quote: str = ""
    position: int = 0


def match_conditions(
    when: Sequence[Condition], unless: Iterable[Condition], given: MatchInput, values: Values
) -> ConditionMatch | None:
    """The match of the first of `when` that holds, provided that none of `unless` does. An empty `when` holds."""
    match = _first_match(when, given, values) if when else ConditionMatch()
    if match is None:
        return None
    if _first_match(unless, given, {**values, **match.captured}):
        return None
    return match


def _first_match(conditions: Iterable[Condition], given: MatchInput, values: Values) -> ConditionMatch | None:
    for condition in conditions:
        if match := _match(condition, given, values):
            return match
    return None


def _match(condition: Condition, given: MatchInput, values: Values) -> ConditionMatch | None:
    match = ConditionMatch()
    for key in condition.keys:
        if not _HOLDS[key](key, getattr(condition, key), given, match):
            return None
    for inner in condition.all:
        part = _match(inner, given, {**values, **match.captured})
        if part is None:
            return None
        match.captured |= part.captured
        match.reasons += part.reasons
    known = {**values, **match.captured}
    if condition.test:
        if not passes(condition.test, {**given.values, **known}):
            return None
        match.reasons.append(f"test passes: {condition.test}")
    if _first_match(condition.unless, given, known):
        return None
    return match


def _fact_holds(key: str, choices: Sequence[str], given: MatchInput, match: ConditionMatch) -> bool:
    found = getattr(given.report.environment, CHOICE_KEYS[key])
    match.reasons.append(f"{key} is {found}")
    return found in choices


def _version_holds(key: str, wanted: str, given: MatchInput, match: ConditionMatch) -> bool:
    match.reasons.append(f"{key} is {wanted}")
    return versions.all_within(given.versions[key], wanted)


def _packages_hold(_key: str, ranges: Mapping[str, str], given: MatchInput, match: ConditionMatch) -> bool:
    for name, wanted in ranges.items():
        if not versions.all_within(versions.readings(given.report.packages.get(name), 3), wanted):
            return False
        match.reasons.append(f"{name} is {wanted}")
    return True


def _pattern_holds(key: str, choices: Sequence[RulePattern], given: MatchInput, match: ConditionMatch) -> bool:
    for choice in choices:
        if found := _search(choice, key, given):
            match.captured |= {name: value for name, value in found.groupdict().items() if value}
            match.reasons.append(f"{key} has: {' '.join(found[0][:100].split())}")
            if key == "error":
                match.quote, match.position = found[0], found.start()
            return True
    return False


def _search(choice: RulePattern, key: str, given: MatchInput) -> Match | None:
    text = given.texts[key]
    if key in _WHOLE_NAMES:
        return choice.regex.fullmatch(text)
    if key == "denied":
        return find_denied(choice.regex, text)
    # Where there is no error, what `prose` says is missing may be the very complaint.
    if key == "text" or (key == "prose" and given.signature.text):
        return find_undenied(choice.regex, text)
    return choice.regex.search(text)


def _situation_holds(_key: str, names: Sequence[str], given: MatchInput, match: ConditionMatch) -> bool:
    shown = next(filter(given.is_in, names), None)
    match.reasons.append(f"situation is {shown}")
    return shown is not None


# The test of each key. It notes its reason in the match, which is thrown away if any test fails.
_HOLDS: dict[str, Callable[[str, Any, MatchInput, ConditionMatch], bool]] = {
    **dict.fromkeys(CHOICE_KEYS, _fact_holds),
    **dict.fromkeys(VERSION_KEYS, _version_holds),
    **dict.fromkeys(PATTERN_KEYS, _pattern_holds),
    "packages": _packages_hold,
    "situation": _situation_holds,
}
