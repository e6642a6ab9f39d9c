"""The answer of a rule that a maintainer has named, whether or not the report matches it."""

from collections.abc import Sequence

from bot.diagnosis import reply
from bot.diagnosis.advice import choose_advice, render_text
from bot.diagnosis.catalog import Catalog
from bot.diagnosis.conditions import MatchInput, match_conditions
from bot.diagnosis.diagnose import rule_labels
from bot.diagnosis.model import Diagnosis, Finding, Options
from bot.diagnosis.rules import Cause, Rule, Step, Text
from bot.diagnosis.templating import Values
from bot.report.model import Report


def canned_diagnosis(rule_id: str, report: Report, catalog: Catalog, options: Options) -> Diagnosis:
    """The rule's answer. A step that needs a value which the report lacks is left out."""
    family_id = catalog.family_of(rule_id)
    assert family_id is not None
    family, cause = catalog.families[family_id], catalog.causes[family_id].get(rule_id)
    given = MatchInput(report, report.signature)
    values = _with_values_of(family, given, given.values)
    sentence, steps = None, []
    if cause:
        values = _with_values_of(cause, given, values)
        sentence = render_text(cause.cause, values) or _summary(cause)
        steps = _advice(cause.steps, given, values)
    steps = steps or _advice(family.checks, given, values)
    if not steps and cause is None:
        # A family that fires on symptoms or facts may have no checks of its own. Its causes are what to look for.
        steps = [_summary(known) for known in catalog.causes[family_id].values()]
    language = options.language or report.language
    return Diagnosis(
        report=report,
        language=language,
        outcome="answer",
        findings=(Finding(rule=rule_id, family=family_id),),
        missing=(),
        labels=tuple(rule_labels(family_id, family, cause, options)),
        reply=reply.canned(family, cause, sentence, steps, language, reply.Ending(footer_link=options.footer_link)),
    )


def _summary(cause: Cause) -> Text:
    """The stand-in for a cause's sentence that lacks a value. It exists in one language only."""
    return Text(en=f"{cause.summary}.", zh=f"{cause.summary}。")


def _with_values_of(rule: Rule, given: MatchInput, values: Values) -> Values:
    """`values` with the rule's tables, and with what its patterns capture if they do match."""
    values = {**values, **rule.tables}
    match = match_conditions(rule.when, (), given, values)
    return {**values, **match.captured} if match else values


def _advice(steps: Sequence[Step], given: MatchInput, values: Values) -> list[Text]:
    """The steps that suit the report. If it tells too little for any to, all that can be written."""
    if suitable := choose_advice(steps, given, values, built_in=False).steps:
        return list(suitable)
    return list(filter(None, (render_text(step, values) for step in steps)))
