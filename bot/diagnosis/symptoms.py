"""Find the answer to a report that no error's rule knows: a symptom, a question, or facts that cannot go together."""

from dataclasses import replace

from bot.diagnosis.advice import AdviceInput
from bot.diagnosis.matching import FamilyMatch, family_answer, match_families
from bot.report.model import Report
from bot.rules.catalog import Catalog
from bot.rules.model import Trigger


def find_symptom(report: Report, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch | None:
    """The answer of a family that fires on a symptom or, failing that, on facts alone."""
    given = AdviceInput(report, report.signature)
    for trigger in _triggers(given):
        if answer := _best_answer(trigger, given, catalog, disabled):
            return answer
    return None


def with_conflict(answer: FamilyMatch, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch:
    """An error's answer that has no cause, led by any facts of the report that cannot go together."""
    if answer.causes:
        return answer
    return replace(answer, conflict=_best_answer("facts", answer.given, catalog, disabled))


def _triggers(given: AdviceInput) -> list[Trigger]:
    """An error's text says more than the words around it, so a report that has one is not read for a symptom."""
    report = given.report
    triggers: list[Trigger] = []
    if report.category == "symptom" or report.signature is None or not report.signature.message:
        triggers.append("symptom")
    if report.category == "symptom" or report.kind == "failure" or given.is_in("blames-versions"):
        triggers.append("facts")
    return triggers


def _best_answer(
    trigger: Trigger, given: AdviceInput, catalog: Catalog, disabled: frozenset[str]
) -> FamilyMatch | None:
    answers = [
        family_answer(given, name, match, catalog, disabled)
        for name, match in match_families(trigger, given, catalog).items()
        if name not in disabled
    ]
    # Words are weaker evidence than an error, and never enough by themselves.
    with_a_cause = [answer for answer in answers if answer.causes]
    return min(with_a_cause, key=lambda answer: _precedence(answer, catalog), default=None)


def _precedence(answer: FamilyMatch, catalog: Catalog) -> tuple[object, ...]:
    return *catalog.precedence(answer.family_id), -len(answer.causes[0].match.reasons), answer.family_id
