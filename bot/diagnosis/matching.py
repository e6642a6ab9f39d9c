"""Find the family of a report's error, its causes, and the advice that suits the report."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from bot.diagnosis.catalog import Catalog
from bot.diagnosis.conditions import ConditionMatch, MatchInput, match_conditions
from bot.diagnosis.rules import Cause, Evidence, Family, Step, Text
from bot.diagnosis.templating import Values, render
from bot.patterns import replace_all
from bot.report.model import Report

CHECKS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class CauseMatch:
    """A cause that holds. Its texts are rendered."""

    id: str
    rule: Cause
    match: ConditionMatch
    sentence: Text
    steps: list[Text]


@dataclass(frozen=True, slots=True)
class FamilyMatch:
    """A known error. `checks` are shown beside the first cause's steps, and `folded` are behind a click."""

    given: MatchInput
    family_id: str
    family: Family
    match: ConditionMatch
    causes: list[CauseMatch]
    checks: list[Text]
    folded: list[Text]


def find_answer(report: Report, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch | None:
    """The answer for the first reading of the error that belongs to a family."""
    for signature in filter(None, (report.signature, *report.alternatives)):
        given = MatchInput(report, signature)
        matches = _match_families(given, catalog)
        if not matches:
            continue
        best = min(matches, key=lambda name: (-catalog.families[name].priority, matches[name].position))
        # Switching a family off must not hand its errors to the runner-up.
        if best in disabled:
            return None
        return family_answer(given, best, matches[best], catalog, disabled)
    return None


def _match_families(given: MatchInput, catalog: Catalog) -> dict[str, ConditionMatch]:
    matches = {}
    for name in catalog.candidates(given.signature.text):
        family = catalog.families[name]
        if match := match_conditions(family.when, family.unless, given, family.tables):
            matches[name] = match
    return matches


def family_answer(
    given: MatchInput, family_id: str, match: ConditionMatch, catalog: Catalog, disabled: frozenset[str]
) -> FamilyMatch:
    """The causes and the advice of a family that has matched."""
    family = catalog.families[family_id]
    values = {**given.values, **family.tables, **match.captured}
    enabled = {name: cause for name, cause in catalog.causes[family_id].items() if name not in disabled}
    causes = _match_causes(enabled, given, values)
    hidden = causes[0].rule.hides if causes else ()
    checks = [check for check in family.checks if check.id not in hidden]
    unfolded = _advice((check for check in checks if check.unfold), given, values)
    others = _advice((check for check in checks if not check.unfold), given, values)
    if causes:
        return FamilyMatch(given, family_id, family, match, causes, unfolded, others)
    return FamilyMatch(given, family_id, family, match, [], [*unfolded, *others][:CHECKS_SHOWN], [])


def _match_causes(causes: dict[str, Cause], given: MatchInput, values: Values) -> list[CauseMatch]:
    """The causes that hold, best first."""
    matches = (_match_cause(name, cause, given, values) for name, cause in causes.items())
    return sorted(filter(None, matches), key=_precedence)


def _match_cause(name: str, cause: Cause, given: MatchInput, family_values: Values) -> CauseMatch | None:
    values = {**family_values, **cause.tables}
    match = match_conditions(cause.when, cause.unless, given, values)
    if match is None:
        return None
    values |= match.captured
    sentence = _rendered(cause.cause, values)
    steps = _advice(cause.steps, given, values)
    if sentence is None or not steps:
        return None
    return CauseMatch(name, cause, match, sentence, steps)


def _precedence(cause: CauseMatch) -> tuple[int, int, int, str]:
    return -cause.rule.priority, -len(cause.match.reasons), get_args(Evidence).index(cause.rule.evidence), cause.id


def _advice(steps: Iterable[Step], given: MatchInput, values: Values) -> list[Text]:
    """The steps that suit the report, and that the reporter has not tried."""
    advice: list[Text] = []
    for step in steps:
        if any(tried.regex.search(given.report.tried) for tried in step.tried):
            continue
        match = match_conditions(step.when, step.unless, given, values)
        if match is None:
            continue
        if text := _rendered(step, {**values, **match.captured}):
            advice.append(text if advice else _as_first(text))
    return advice


def _as_first(text: Text) -> Text:
    """A step without its opening "Or", for when those before it were left out."""
    english = replace_all("^You can also ", replace_all("^Or,? ", text.en), "You can ")
    if english != text.en:
        english = english[0].upper() + english[1:]
    chinese = replace_all("^也可以", replace_all("^或者，?", text.zh), "可以")
    return Text(en=english, zh=chinese)


def _rendered(text: Text, values: Values) -> Text | None:
    english, chinese = render(text.en, values), render(text.zh, values)
    return Text(en=english, zh=chinese) if english and chinese else None
