"""Test a rule's conditions against a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from packaging.version import Version

from bot.diagnosis import versions
from bot.diagnosis.rules import PATTERN_KEYS, VERSION_KEYS, Condition, rule_pattern
from bot.diagnosis.templating import Values, passes
from bot.patterns import pattern
from bot.report.environment.gpus import capability_of
from bot.report.model import Environment, Report, Signature

VALUE_NAMES = frozenset({*Environment.model_fields, "capability", "exception", "operator", "newest", "upgrade"})
_WHOLE_NAMES = ("exception", "operator", "gpu", "suite")


class MatchInput:
    """A report with one reading of its error, in the forms that conditions meet."""

    def __init__(self, report: Report, signature: Signature) -> None:
        self.report = report
        self.signature = signature
        environment = report.environment
        self.capability = environment.compute_capability or capability_of(environment.gpu_model or "")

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
            "capability": versions.readings(self.capability),
            "suite_version": versions.readings(environment.suite_version, 3),
        }

    @cached_property
    def values(self) -> Values:
        """Those of VALUE_NAMES that this report has."""
        values = self.report.environment.model_dump() | {
            "capability": self.capability,
            "exception": self.signature.exception,
            "operator": self.signature.operator,
            "newest": versions.newest(),
            "upgrade": versions.upgrade_for(self.report),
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


def prove(
    when: Sequence[Condition], unless: Iterable[Condition], subject: MatchInput, values: Values
) -> ConditionMatch | None:
    """The proof of the first of `when` that holds, provided that none of `unless` does. An empty `when` holds."""
    proof = (
        next(filter(None, (_prove(condition, subject, values) for condition in when)), None)
        if when
        else ConditionMatch()
    )
    if proof is None or any(_prove(condition, subject, {**values, **proof.captured}) for condition in unless):
        return None
    return proof


def _prove(condition: Condition, subject: MatchInput, values: Values) -> ConditionMatch | None:
    proof = ConditionMatch()
    if not _facts_hold(condition, subject, proof) or not _patterns_hold(condition, subject, proof):
        return None
    for inner in condition.all:
        if (part := _prove(inner, subject, {**values, **proof.captured})) is None:
            return None
        proof.captured |= part.captured
        proof.reasons += part.reasons
    known = {**values, **proof.captured}
    if condition.test:
        if not passes(condition.test, {**subject.values, **known}):
            return None
        proof.reasons.append(f"test passes: {condition.test}")
    return None if any(_prove(inner, subject, known) for inner in condition.unless) else proof


def _facts_hold(condition: Condition, subject: MatchInput, proof: ConditionMatch) -> bool:
    environment = subject.report.environment
    for key, allowed, found in (
        ("os", condition.os, environment.os),
        ("cards", (condition.cards,) if condition.cards else (), environment.cards),
    ):
        if allowed:
            if found not in allowed:
                return False
            proof.reasons.append(f"{key} is {found}")
    for key in VERSION_KEYS:
        if wanted := getattr(condition, key):
            if not versions.all_within(subject.versions[key], wanted):
                return False
            proof.reasons.append(f"{key} is {wanted}")
    return True


def _patterns_hold(condition: Condition, subject: MatchInput, proof: ConditionMatch) -> bool:
    for key in PATTERN_KEYS:
        if not (choices := getattr(condition, key)):
            continue
        text = subject.texts[key]
        sources = (rule_pattern(f"^(?:{choice})$" if key in _WHOLE_NAMES else choice) for choice in choices)
        match = next(filter(None, (pattern(source).search(text) for source in sources)), None)
        if match is None:
            return False
        proof.captured |= {name: value for name, value in match.groupdict().items() if value}
        proof.reasons.append(f"{key} has: {' '.join(match[0][:100].split())}")
        if key == "error":
            proof.quote, proof.position = match[0], match.start()
    return True
