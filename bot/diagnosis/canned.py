"""The answer of a rule that a maintainer has named, whether or not the report matches it."""

from collections.abc import Iterable, Sequence

from bot.diagnosis import reply
from bot.diagnosis.advice import choose_advice, render_text
from bot.diagnosis.blanks import lettered, looks_up_a_table, with_blanks
from bot.diagnosis.diagnose import rule_labels
from bot.diagnosis.model import Diagnosis, Finding, Options
from bot.report.model import Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import MatchInput, match_conditions
from bot.rules.model import Cause, Rule, Step, Text
from bot.rules.templating import Values


def canned_diagnosis(rule_id: str, report: Report, catalog: Catalog, options: Options) -> Diagnosis:
    """The rule's answer. A letter stands for each value that the report lacks."""
    family_id = catalog.family_of(rule_id)
    assert family_id is not None
    family, causes = catalog.families[family_id], catalog.causes[family_id]
    cause = causes.get(rule_id)
    given = MatchInput(report, report.signature)
    values = _with_values_of(family, given, given.values)
    sentence, steps = None, _advice(family.checks, given, values)
    if cause:
        values = _with_values_of(cause, given, values)
        sentence = _sentence(cause, values)
        steps = _advice(cause.steps, given, values) or steps
    if sentence:
        (sentence, *steps), letters = lettered([sentence, *steps])
    elif steps:
        steps, letters = lettered(steps)
    else:
        # A family that fires on symptoms or facts may have no checks of its own. Its causes are what to look for.
        steps, letters = _overview(causes.values(), given, values)
    language = options.language or report.language
    ending = reply.Footer(footer_link=options.footer_link)
    return Diagnosis(
        report=report,
        language=language,
        outcome="answer",
        findings=(Finding(rule=rule_id, family=family_id),),
        missing=(),
        labels=tuple(rule_labels(family_id, family, cause, options)),
        reply=reply.canned(family, cause, sentence, steps, letters, language, ending),
    )


def _sentence(cause: Cause, values: Values) -> Text | None:
    return render_text(with_blanks(cause.cause, values), values)


def _overview(causes: Iterable[Cause], given: MatchInput, values: Values) -> tuple[list[Text], list[str]]:
    """Each cause with its first step, and the letters that they use."""
    items, letters = [], set()
    for cause in causes:
        own_values = _with_values_of(cause, given, values)
        # The resolver would repeat its request for facts under each cause.
        steps = _advice([step for step in cause.steps[:1] if not step.install], given, own_values)
        if sentence := _sentence(cause, own_values):
            parts, own_letters = lettered([sentence, *steps])
            english = _capitalized(" ".join(part.en for part in parts))
            items.append(Text(en=english, zh="".join(part.zh for part in parts)))
            letters.update(own_letters)
    return items, sorted(letters)


def _capitalized(sentence: str) -> str:
    """A name such as cuDNN keeps its spelling."""
    first_word = sentence.split()[0]
    return sentence[0].upper() + sentence[1:] if first_word.islower() else sentence


def _with_values_of(rule: Rule, given: MatchInput, values: Values) -> Values:
    """`values` with the rule's tables, and with what its patterns capture if they do match."""
    values = {**values, **rule.tables}
    match = match_conditions(rule.when, (), given, values)
    return {**values, **match.captured} if match else values


def _advice(steps: Sequence[Step], given: MatchInput, values: Values) -> list[Text]:
    """The steps that suit the report. If it tells too little for any to, all that can be written."""
    steps = [with_blanks(step, values) if _can_have_blanks(step) else step for step in steps]
    if suitable := choose_advice(steps, given, values, built_in=False).steps:
        return list(suitable)
    return list(filter(None, (render_text(step, values) for step in steps)))


def _can_have_blanks(step: Step) -> bool:
    """Not where its condition, the resolver or a table gives the values: a reader could not fill those in."""
    return not (step.when or step.install or looks_up_a_table(step))
