"""The answer of a rule that a maintainer has named, whether or not the report matches it."""

from collections.abc import Iterable, Sequence

from bot.diagnosis import reply
from bot.diagnosis.advice import AdviceInput, choose_advice, render_text
from bot.diagnosis.diagnose import rule_labels
from bot.diagnosis.escaping import inert_code
from bot.diagnosis.model import Diagnosis, Finding, Options
from bot.diagnosis.versions.sentences import joined
from bot.patterns import Match, pattern
from bot.report.model import Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import match_conditions
from bot.rules.model import Cause, Rule, Step, Text
from bot.rules.templating import Values, render


def canned_diagnosis(rule_id: str, report: Report, catalog: Catalog, options: Options) -> Diagnosis:
    """The rule's answer. A step that needs a value which the report lacks is left out, unless none would be left."""
    family_id = catalog.family_of(rule_id)
    assert family_id is not None
    family, causes = catalog.families[family_id], catalog.causes[family_id]
    cause = causes.get(rule_id)
    given = AdviceInput(report, report.signature)
    values = _with_values_of(family, given, given.values)
    sentence = None
    if cause:
        values = _with_values_of(cause, given, values)
        sentence = _with_gaps(cause.cause, values)
        steps = _advice(cause.steps, given, values) or list(filter(None, [_with_gaps(cause.steps[0], values)]))
    else:
        # A family that fires on symptoms or facts may have no checks of its own. Its causes are what to look for.
        steps = _advice(family.checks, given, values) or _overview(causes.values(), given, values)
    language = options.language or report.language
    ending = reply.Footer(footer_link=options.footer_link)
    return Diagnosis(
        report=report,
        language=language,
        outcome="answer",
        findings=(Finding(rule=rule_id, family=family_id),),
        missing=(),
        labels=tuple(rule_labels(family_id, family, cause, options)),
        reply=reply.prepared(family, cause, sentence, steps, language, ending),
    )


def _with_gaps(text: Text, values: Values) -> Text | None:
    """A text with an ellipsis for each value that the report lacks, as one with only a screenshot does."""

    def or_gap(printed: Match) -> str:
        return printed[0] if render(printed[0], values, inert_code) else "`…`"

    english, chinese = (pattern(r"\{\{.*?\}\}").sub(or_gap, source) for source in (text.en, text.zh))
    return render_text(Text(en=english, zh=chinese), values)


def _overview(causes: Iterable[Cause], given: AdviceInput, values: Values) -> list[Text]:
    """Each cause with its first step."""
    items = []
    for cause in causes:
        own_values = _with_values_of(cause, given, values)
        # A step that installs something would repeat its request for facts under each cause.
        steps = _advice([step for step in cause.steps[:1] if not step.install], given, own_values)
        if sentence := _with_gaps(cause.cause, own_values):
            text = joined([sentence, *steps])
            items.append(Text(en=_capitalized(text.en), zh=text.zh))
    return items


def _capitalized(sentence: str) -> str:
    """A name such as cuDNN keeps its spelling."""
    first_word = sentence.split()[0]
    return sentence[0].upper() + sentence[1:] if first_word.islower() else sentence


def _with_values_of(rule: Rule, given: AdviceInput, values: Values) -> Values:
    """`values` with the rule's tables, and with what its patterns capture if they do match."""
    values = {**values, **rule.tables}
    match = match_conditions(rule.when, (), given, values)
    return {**values, **match.captured} if match else values


def _advice(steps: Sequence[Step], given: AdviceInput, values: Values) -> list[Text]:
    """The steps that suit the report. If it tells too little for any to, all that can be written."""
    if suitable := choose_advice(steps, given, values, built_in=False).steps:
        return list(suitable)
    return list(filter(None, (render_text(step, values) for step in steps)))
