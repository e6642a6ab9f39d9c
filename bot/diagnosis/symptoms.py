"""Find the answer to a report that no error's rule knows: a symptom, a question, or facts that cannot go together."""

from dataclasses import replace

from bot.diagnosis.matching import CHECKS_SHOWN, FamilyMatch, family_answer
from bot.report.model import Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import MatchInput, match_conditions
from bot.rules.model import Trigger


def find_symptom(report: Report, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch | None:
    """The answer of a family that fires on a symptom or, failing that, on facts alone."""
    given = MatchInput(report, report.signature)
    for trigger in _triggers(given):
        if answers := _answers(trigger, given, catalog, disabled):
            return min(answers, key=_precedence)
    return None


def with_conflict(answer: FamilyMatch, catalog: Catalog, disabled: frozenset[str]) -> FamilyMatch:
    """An error's answer that has no cause, led by any facts of the report that cannot go together."""
    conflicts = [] if answer.causes else _answers("facts", answer.given, catalog, disabled)
    if not conflicts:
        return answer
    conflict = min(conflicts, key=_precedence)
    sentence, step = conflict.causes[0].sentence, conflict.causes[0].steps[0]
    first = step.model_copy(update={"en": f"{sentence.en} {step.en}", "zh": sentence.zh + step.zh})
    # The conflict's command is the one to paste.
    others = [check for check in answer.checks if "```" not in check.en]
    return replace(answer, checks=[first, *others][:CHECKS_SHOWN], conflict=conflict)


def _triggers(given: MatchInput) -> list[Trigger]:
    """An error's text says more than the words around it, so a report that has one is not read for a symptom."""
    report = given.report
    triggers: list[Trigger] = []
    if report.category == "symptom" or report.signature is None or not report.signature.message:
        triggers.append("symptom")
    if report.category == "symptom" or report.kind == "failure" or given.is_in("blames-versions"):
        triggers.append("facts")
    return triggers


def _answers(trigger: Trigger, given: MatchInput, catalog: Catalog, disabled: frozenset[str]) -> list[FamilyMatch]:
    """Only answers with a cause: words are weaker evidence than an error, and never enough by themselves."""
    answers = []
    for name, family in catalog.families.items():
        if family.fires_on != trigger or name in disabled:
            continue
        if match := match_conditions(family.when, family.unless, given, family.tables):
            answers.append(family_answer(given, name, match, catalog, disabled))
    return [answer for answer in answers if answer.causes]


def _precedence(answer: FamilyMatch) -> tuple[int, int, str]:
    return -answer.family.priority, -len(answer.causes[0].match.reasons), answer.family_id
