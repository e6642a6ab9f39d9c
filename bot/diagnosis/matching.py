"""Find the family of a report's error, its causes, and the advice that suits the report."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from bot.diagnosis.catalog import Catalog
from bot.diagnosis.conditions import ConditionMatch, MatchInput, prove
from bot.diagnosis.rules import Cause, Evidence, Family, Step, Text, rule_pattern
from bot.diagnosis.templating import Values, render
from bot.patterns import pattern, replace_all
from bot.report.model import Report

CHECKS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class CauseMatch:
    """A cause that holds. Its texts are rendered."""

    id: str
    rule: Cause
    proof: ConditionMatch
    sentence: Text
    steps: list[Text]


@dataclass(frozen=True, slots=True)
class FamilyMatch:
    """A known error. `checks` are shown beside the first cause's steps, and `folded` are behind a click."""

    subject: MatchInput
    family_id: str
    family: Family
    proof: ConditionMatch
    causes: list[CauseMatch]
    checks: list[Text]
    folded: list[Text]


def find_answer(report: Report, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch | None:
    """The answer for the first reading of the error that belongs to a family."""
    for signature in filter(None, (report.signature, *report.alternatives)):
        subject = MatchInput(report, signature)
        proofs = {}
        for name in catalog.candidates(signature.text):
            family = catalog.families[name]
            if proof := prove(family.when, family.unless, subject, family.tables):
                proofs[name] = proof
        if proofs:
            best = min(proofs, key=lambda name: (-catalog.families[name].priority, proofs[name].position))
            # Switching a family off must not hand its errors to the runner-up.
            return None if best in disabled else _answer(subject, best, proofs[best], catalog, disabled)
    return None


def _answer(
    subject: MatchInput, family_id: str, proof: ConditionMatch, catalog: Catalog, disabled: frozenset[str]
) -> FamilyMatch:
    family = catalog.families[family_id]
    values = {**subject.values, **family.tables, **proof.captured}
    rules = catalog.causes[family_id].items()
    found = (_match_cause(name, cause, subject, values) for name, cause in rules if name not in disabled)
    causes = sorted(filter(None, found), key=_precedence)
    checks = [check for check in family.checks if not (causes and check.id in causes[0].rule.hides)]
    unfolded = _advice((check for check in checks if check.unfold), subject, values)
    others = _advice((check for check in checks if not check.unfold), subject, values)
    if causes:
        return FamilyMatch(subject, family_id, family, proof, causes, unfolded, others)
    return FamilyMatch(subject, family_id, family, proof, [], [*unfolded, *others][:CHECKS_SHOWN], [])


def _match_cause(name: str, cause: Cause, subject: MatchInput, family_values: Values) -> CauseMatch | None:
    values = {**family_values, **cause.tables}
    if (proof := prove(cause.when, cause.unless, subject, values)) is None:
        return None
    values |= proof.captured
    sentence, steps = _rendered(cause.cause, values), _advice(cause.steps, subject, values)
    return CauseMatch(name, cause, proof, sentence, steps) if sentence and steps else None


def _precedence(match: CauseMatch) -> tuple[int, int, int, str]:
    return -match.rule.priority, -len(match.proof.reasons), get_args(Evidence).index(match.rule.evidence), match.id


def _advice(steps: Iterable[Step], subject: MatchInput, values: Values) -> list[Text]:
    """The steps that suit the report, and that the reporter has not tried."""
    advice: list[Text] = []
    for step in steps:
        tried = subject.report.tried
        if tried and any(pattern(rule_pattern(source)).search(tried) for source in step.tried):
            continue
        proof = prove(step.when, step.unless, subject, values)
        if proof and (text := _rendered(step, {**values, **proof.captured})):
            advice.append(text if advice else _as_first(text))
    return advice


def _as_first(text: Text) -> Text:
    """A step that was written as an alternative may be the first that is left."""
    english = replace_all("^You can also ", replace_all("^Or,? ", text.en), "You can ")
    chinese = replace_all("^也可以", replace_all("^或者，?", text.zh), "可以")
    return Text(en=english if english == text.en else english[0].upper() + english[1:], zh=chinese)


def _rendered(text: Text, values: Values) -> Text | None:
    english, chinese = render(text.en, values), render(text.zh, values)
    return Text(en=english, zh=chinese) if english and chinese else None
