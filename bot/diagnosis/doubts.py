"""Why a built-in rule's advice should not be posted unasked."""

from functools import cache

import rtoml

from bot.base import RESPONSES
from bot.diagnosis.matching import FamilyMatch
from bot.diagnosis.model import Reason

PROVEN_CHECKS = RESPONSES / "rules/proven.toml"


def doubt_about(advice: FamilyMatch) -> Reason | None:
    """A cause rests on what the report shows. General checks rest on how they have fared."""
    report = advice.given.report
    if advice.causes:
        # A cause is often the known way round a suite's bug, but not for someone who has brought the fix.
        return "possible-bug" if report.bug_sign == "patch" and not advice.causes[0].rule.known_bug else None
    if advice.conflict:
        return None
    if report.looks_like_own_bug:
        return "possible-bug"
    if advice.first_check is None:
        return "no-step"
    if advice.given.signature != report.signature:
        return "side-error"
    if advice.first_check not in _proven_checks().get(advice.family_id, ()):
        return "checks-unproven"
    return None


@cache
def _proven_checks() -> dict[str, list[str]]:
    return rtoml.load(PROVEN_CHECKS)
