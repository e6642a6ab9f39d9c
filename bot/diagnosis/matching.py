"""Find the family of a report's error, its causes, and the advice that suits the report."""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from bot.diagnosis.advice import AdviceInput, Instruction, choose_advice, render_text
from bot.report.model import Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import ConditionMatch, match_conditions
from bot.rules.model import Cause, Evidence, Family, Text, Trigger
from bot.rules.templating import Values

_CHECKS_SHOWN = 3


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


@dataclass(frozen=True)
class FamilyMatch:
    """A known error. Its checks are rendered only when they are wanted, since most are never posted."""

    given: AdviceInput
    family_id: str
    family: Family
    built_in: bool
    match: ConditionMatch
    causes: list[CauseMatch]
    # Facts that cannot go together, where the error itself has no known cause. They are the first check.
    conflict: "FamilyMatch | None" = None

    @cached_property
    def checks(self) -> list[Instruction]:
        """Those that are shown: beside the first cause's steps, or else in their place."""
        if self.causes:
            return self._checks(unfold=True)
        best = self._best_checks(_CHECKS_SHOWN)
        if self.conflict is None:
            return best
        sentence, step = self.conflict.causes[0].sentence, self.conflict.causes[0].steps[0]
        first = step.model_copy(update={"en": f"{sentence.en} {step.en}", "zh": sentence.zh + step.zh})
        # The conflict's command is the one to paste.
        others = [check for check in best if "```" not in check.en]
        return [first, *others][:_CHECKS_SHOWN]

    @cached_property
    def folded(self) -> list[Instruction]:
        """The checks that are behind a click."""
        return self._checks(unfold=False) if self.causes else []

    @cached_property
    def first_check(self) -> str | None:
        """The id of the best check that suits the report."""
        return next((step.check for step in self._best_checks(1)), None)

    @property
    def asked_in_steps(self) -> list[str]:
        """The facts that the steps on show ask for."""
        steps = self.causes[0].steps if self.causes else []
        return [fact for step in (*steps, *self.checks) for fact in step.asks]

    def _best_checks(self, most: int) -> list[Instruction]:
        unfolded = self._checks(unfold=True, most=most)
        return unfolded + self._checks(unfold=False, most=most - len(unfolded))

    def _checks(self, *, unfold: bool, most: int | None = None) -> list[Instruction]:
        hidden = self.causes[0].rule.hides if self.causes and not self.causes[0].fix_has_failed else ()
        checks = (check for check in self.family.checks if check.unfold == unfold and check.id not in hidden)
        values = {**self.given.values, **self.family.tables, **self.match.captured}
        return choose_advice(checks, self.given, values, built_in=self.built_in, most=most).steps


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
    """A family that has matched, with the causes that hold, best first."""
    family = catalog.families[family_id]
    values = {**family.tables, **match.captured}
    matches = (
        _match_cause(name, cause, catalog, given, values)
        for name, cause in catalog.causes[family_id].items()
        if name not in disabled
    )
    causes = sorted(filter(None, matches), key=lambda cause: _precedence(cause, catalog))
    given = given.knowing(cause.id for cause in causes)
    return FamilyMatch(given, family_id, family, catalog.is_built_in(family_id), match, causes)


def _match_cause(
    name: str, cause: Cause, catalog: Catalog, given: AdviceInput, family_values: Values
) -> CauseMatch | None:
    given = given.knowing([name])
    values = {**family_values, **cause.tables}
    match = match_conditions(cause.when, cause.unless, given, values)
    if match is None:
        return None
    values = {**given.values, **values, **match.captured}
    sentence = render_text(cause.cause, values)
    advice = choose_advice(cause.steps, given, values, built_in=catalog.is_built_in(name))
    if sentence is None or not advice.steps:
        return None
    return CauseMatch(name, cause, match, sentence, advice.steps, advice.first_was_taken)


def _precedence(cause: CauseMatch, catalog: Catalog) -> tuple[object, ...]:
    """Among equals, the cause with more conditions comes first, and then the one with better evidence."""
    evidence = get_args(Evidence).index(cause.rule.evidence)
    return *catalog.precedence(cause.id), -len(cause.match.reasons), evidence, cause.id
