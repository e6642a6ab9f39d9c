"""Test a rule's conditions against a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from packaging.version import Version

from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.resolver import upgrade_for
from bot.diagnosis.versions.table import causes_with_faults
from bot.patterns import Match
from bot.report.environment.gpus import capability_of
from bot.report.model import Environment, Report, Signature
from bot.rules import releases as versions
from bot.rules.claims import find_claim, find_denial, find_undenied
from bot.rules.model import CHOICE_KEYS, PATTERN_KEYS, VERSION_KEYS, Condition, RulePattern
from bot.rules.situations import situations
from bot.rules.templating import Deferred, Values, passes

VALUE_NAMES = frozenset(
    {*Environment.model_fields, "packages", "conflicts", "capability", "exception", "operator", "newest", "upgrade"}
)
_WHOLE_NAMES = ("exception", "operator", "gpu", "suite")
_HOLD_PROSE = ("prose", "text")
_NO_ERROR = Signature(exception=None, operator=None, message="")


class MatchInput:
    """What conditions are tested against: a report, and one reading of its error."""

    def __init__(self, report: Report, signature: Signature | None, causes: frozenset[str] = frozenset()) -> None:
        self.report = report
        self.signature = signature or _NO_ERROR
        # The resolver reads the error too, and this may be another reading than the report's first.
        self.setup = Machine(report.model_copy(update={"signature": signature}), causes)
        environment = report.environment
        self.capability = environment.compute_capability or capability_of(environment.gpu_model or "")
        self._situations: dict[str, bool] = {}

    def knowing(self, causes: Iterable[str]) -> "MatchInput":
        """The same input, whose advice avoids the releases that these causes affect."""
        known = frozenset(causes) & causes_with_faults()
        return MatchInput(self.report, self.signature, known) if known else self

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
            "capability": versions.readings(self.capability),
            "suite_version": versions.readings(environment.suite_version, 3),
        }

    @cached_property
    def values(self) -> Values:
        """Those of VALUE_NAMES that this report has."""
        values = self.report.environment.model_dump() | {
            "packages": self.report.packages,
            "capability": self.capability,
            "exception": self.signature.exception,
            "operator": self.signature.operator,
            "newest": versions.newest(),
            "upgrade": Deferred(lambda: upgrade_for(self.setup)),
            "conflicts": self.setup.conflicts,
        }
        return {name: value for name, value in values.items() if value is not None}


@dataclass(slots=True)
class ConditionMatch:
    """Why a condition holds, and the values that its patterns captured."""

    captured: dict[str, str] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    # The part of the error that matched, and where it begins.
    quote: str = ""
    position: int = 0
    # How many of the reasons are only the reporter's words.
    said: int = 0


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
    for holds in (_facts_hold, _versions_hold, _packages_hold, _patterns_hold, _situation_holds):
        if not holds(condition, given, match):
            return None
    for inner in condition.all:
        part = _match(inner, given, {**values, **match.captured})
        if part is None:
            return None
        match.captured |= part.captured
        match.reasons += part.reasons
        match.said += part.said
    known = {**values, **match.captured}
    if condition.test:
        if not passes(condition.test, {**given.values, **known}):
            return None
        match.reasons.append(f"test passes: {condition.test}")
    if _first_match(condition.unless, given, known):
        return None
    return match


def _facts_hold(condition: Condition, given: MatchInput, match: ConditionMatch) -> bool:
    for key, fact in CHOICE_KEYS.items():
        if choices := getattr(condition, key):
            found = getattr(given.report.environment, fact)
            if found not in choices:
                return False
            match.reasons.append(f"{key} is {found}")
    return True


def _versions_hold(condition: Condition, given: MatchInput, match: ConditionMatch) -> bool:
    for key in VERSION_KEYS:
        if wanted := getattr(condition, key):
            if not versions.all_within(given.versions[key], wanted):
                return False
            match.reasons.append(f"{key} is {wanted}")
    return True


def _packages_hold(condition: Condition, given: MatchInput, match: ConditionMatch) -> bool:
    for name, wanted in condition.packages.items():
        if not versions.all_within(versions.readings(given.report.packages.get(name), 3), wanted):
            return False
        match.reasons.append(f"{name} is {wanted}")
    return True


def _patterns_hold(condition: Condition, given: MatchInput, match: ConditionMatch) -> bool:
    for key in PATTERN_KEYS:
        choices = getattr(condition, key)
        if not choices:
            continue
        found = next(filter(None, (_search(choice, key, given) for choice in choices)), None)
        if found is None:
            return False
        match.captured |= {name: value for name, value in found.groupdict().items() if value}
        match.reasons.append(f"{key} has: {' '.join(found[0][:100].split())}")
        if key == "error":
            match.quote, match.position = found[0], found.start()
        elif key in _HOLD_PROSE and found[0] not in given.report.log:
            match.said += 1
    return True


def _search(choice: RulePattern, key: str, given: MatchInput) -> Match | None:
    text = given.texts[key]
    if key in _WHOLE_NAMES:
        return choice.regex.fullmatch(text)
    if key == "denied":
        return find_denial(choice.regex, text)
    if key in _HOLD_PROSE and given.signature.text:
        return find_claim(choice.regex, text, given.report)
    # Where there is no error, what `prose` says is missing may be the very complaint.
    if key == "text":
        return find_undenied(choice.regex, text)
    return choice.regex.search(text)


def _situation_holds(condition: Condition, given: MatchInput, match: ConditionMatch) -> bool:
    if not condition.situation:
        return True
    shown = next(filter(given.is_in, condition.situation), None)
    if shown is None:
        return False
    match.reasons.append(f"situation is {shown}")
    return True
