"""Find the family of a report's error, its causes, and the advice that suits the report."""

from dataclasses import dataclass
from functools import partial
from typing import get_args

from bot.diagnosis.advice import AdviceInput, Instruction, choose_advice, render_text
from bot.report.model import Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import ConditionMatch, match_conditions
from bot.rules.model import Cause, Evidence, Family, Text, Trigger
from bot.rules.templating import Values

CHECKS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class CauseMatch:
    """A cause that holds. Its texts are rendered."""

    id: str
    rule: Cause
    match: ConditionMatch
    sentence: Text
    steps: list[Instruction]
    # Its usual fix has already failed here.
    fix_has_failed: bool

    @property
    def is_unsure(self) -> bool:
        return self.fix_has_failed or self.rule.evidence == "inferred"


@dataclass(frozen=True, slots=True)
class FamilyMatch:
    """A known error. `checks` are shown beside the first cause's steps, and `folded` are behind a click."""

    given: AdviceInput
    family_id: str
    family: Family
    match: ConditionMatch
    causes: list[CauseMatch]
    checks: list[Instruction]
    folded: list[Instruction]
    # Facts that cannot go together, where the error itself has no known cause. They are the first check.
    conflict: "FamilyMatch | None" = None

    @property
    def asked_in_steps(self) -> list[str]:
        """The facts that the steps on show ask for."""
        steps = self.causes[0].steps if self.causes else []
        return [fact for step in (*steps, *self.checks) for fact in step.asks]


def find_answer(report: Report, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch | None:
    """The answer for the first reading of the error that belongs to a family."""
    for signature in filter(None, (report.signature, *report.alternatives)):
        given = AdviceInput(report, signature)
        matches = match_families("error", given, catalog)
        if not matches:
            continue
        best = min(matches, key=lambda name: (*catalog.precedence(name), matches[name].position))
        # Switching a family off must not hand its errors to the runner-up.
        if best in disabled:
            return None
        return family_answer(given, best, matches[best], catalog, disabled)
    return None


def match_families(trigger: Trigger, given: AdviceInput, catalog: Catalog) -> dict[str, ConditionMatch]:
    matches = {}
    for name in catalog.candidates(trigger, given.texts):
        family = catalog.families[name]
        if match := match_conditions(family.when, family.unless, given, family.tables):
            matches[name] = match
    return matches


def family_answer(
    given: AdviceInput, family_id: str, match: ConditionMatch, catalog: Catalog, disabled: frozenset[str]
) -> FamilyMatch:
    """The causes and the advice of a family that has matched."""
    family = catalog.families[family_id]
    family_values = {**family.tables, **match.captured}
    causes = _match_causes(family_id, catalog, disabled, given, family_values)
    given = given.knowing(cause.id for cause in causes)
    values = {**given.values, **family_values}
    hidden = causes[0].rule.hides if causes and not causes[0].fix_has_failed else ()
    checks = [check for check in family.checks if check.id not in hidden]
    advise = partial(choose_advice, given=given, values=values, built_in=catalog.is_built_in(family_id))
    unfolded = advise(check for check in checks if check.unfold).steps
    others = advise(check for check in checks if not check.unfold).steps
    if causes:
        return FamilyMatch(given, family_id, family, match, causes, unfolded, others)
    return FamilyMatch(given, family_id, family, match, [], [*unfolded, *others][:CHECKS_SHOWN], [])


def _match_causes(
    family_id: str, catalog: Catalog, disabled: frozenset[str], given: AdviceInput, values: Values
) -> list[CauseMatch]:
    """The causes that hold, best first."""
    matches = (
        _match_cause(name, cause, catalog, given, values)
        for name, cause in catalog.causes[family_id].items()
        if name not in disabled
    )
    return sorted(filter(None, matches), key=lambda cause: _precedence(cause, catalog))


def _match_cause(
    name: str, cause: Cause, catalog: Catalog, given: AdviceInput, family_values: Values
) -> CauseMatch | None:
    given = given.knowing([name])
    values = {**given.values, **family_values, **cause.tables}
    match = match_conditions(cause.when, cause.unless, given, values)
    if match is None:
        return None
    values |= match.captured
    sentence = render_text(cause.cause, values)
    advice = choose_advice(cause.steps, given, values, built_in=catalog.is_built_in(name))
    if sentence is None or not advice.steps:
        return None
    return CauseMatch(name, cause, match, sentence, advice.steps, advice.first_was_taken)


def _precedence(cause: CauseMatch, catalog: Catalog) -> tuple[object, ...]:
    """Among equals, the cause with more conditions comes first, and then the one with better evidence."""
    evidence = get_args(Evidence).index(cause.rule.evidence)
    return *catalog.precedence(cause.id), -len(cause.match.reasons), evidence, cause.id
