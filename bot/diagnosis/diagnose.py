"""From a report's facts to its findings, reply and labels."""

from collections.abc import Sequence

from bot.diagnosis import reply
from bot.diagnosis.links import choose_links
from bot.diagnosis.matching import FamilyMatch, find_answer
from bot.diagnosis.model import NEEDS_INFO, SEEN_BEFORE, Diagnosis, Finding, Label, Options
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.reply import Footer
from bot.diagnosis.symptoms import find_symptom, with_conflict
from bot.report.model import Language, Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import MatchInput
from bot.rules.model import Cause, Family

_FAMILY_COLOR = "c5def5"
_LONGEST_DESCRIPTION = 100  # GitHub's limit


def diagnose(
    report: Report,
    catalog: Catalog,
    options: Options = Options(),  # noqa: B008 (frozen)
    related: Sequence[RelatedThread] = (),
) -> Diagnosis:
    """Answer a known error, ask for one that is not shown, link to `related` threads, and otherwise stay silent."""
    links = choose_links(report, related, commanded=options.commanded)
    diagnosis = _by_rules(report, catalog, options, Footer(links, options.repository, options.footer_link))
    labels = diagnosis.labels
    if any(thread.sure for thread in links):
        labels += (options.fixed_label(SEEN_BEFORE),)
    return diagnosis.model_copy(update={"related": tuple(related), "links": links, "labels": labels})


def rule_labels(family_id: str, family: Family, cause: Cause | None, options: Options) -> list[Label]:
    """The labels that go with a rule's answer, whatever the report."""
    description = family.title.en.replace("`", "")[:_LONGEST_DESCRIPTION]
    labels = [Label(name=options.label_name(family_id), color=_FAMILY_COLOR, description=description)]
    if cause and cause.known_bug:
        labels.append(options.fixed_label("known-bug"))
    return labels


def _by_rules(report: Report, catalog: Catalog, options: Options, ending: Footer) -> Diagnosis:
    language = options.language or report.language
    if _may_answer(report, options) and (answer := find_answer(report, catalog, options.disabled_rules)):
        failure = report.model_copy(update={"signature": answer.given.signature, "kind": "failure"})
        return _answered(failure, with_conflict(answer, catalog, options.disabled_rules), language, options, ending)
    if answer := find_symptom(report, catalog, options.disabled_rules):
        return _answered(report, answer, language, options, ending)
    if _lacks_error_text(report):
        return _asked(report, language, options, ending)
    text = reply.unknown(report, language, ending) if options.commanded or ending.links else None
    return Diagnosis(
        report=report, language=language, outcome="unknown", findings=(), missing=(), labels=(), reply=text
    )


def _may_answer(report: Report, options: Options) -> bool:
    """A question may quote a known error. Only someone who asks for a diagnosis gets one for it."""
    quotes_an_error = report.kind != "failure" and report.signature is not None
    return options.commanded or not quotes_an_error


def _answered(report: Report, answer: FamilyMatch, language: Language, options: Options, ending: Footer) -> Diagnosis:
    rule = answer.causes[0].rule if answer.causes else answer.family
    missing = reply.askable((fact for fact in rule.asks if fact not in report.mentioned), answer.given)
    asked_in_steps = [fact for fact in answer.asked_in_steps if fact not in report.mentioned]
    return Diagnosis(
        report=report,
        language=language,
        outcome="answer",
        findings=_findings(answer),
        missing=tuple(dict.fromkeys((*missing, *asked_in_steps))),
        labels=tuple(_labels(answer, options)),
        reply=reply.answer(answer, [fact for fact in missing if fact not in asked_in_steps], language, ending),
    )


def _asked(report: Report, language: Language, options: Options, ending: Footer) -> Diagnosis:
    wanted = ("error_text",) if report.environment.paddle_version else ("error_text", "paddle_version")
    missing = reply.askable(wanted, MatchInput(report, report.signature))
    return Diagnosis(
        report=report,
        language=language,
        outcome="ask",
        findings=(),
        missing=missing,
        labels=(options.fixed_label(NEEDS_INFO),),
        reply=reply.ask(report, missing, language, ending),
    )


def _lacks_error_text(report: Report) -> bool:
    """Whether a maintainer would ask for the error. One read from a picture is wanted unless it was read exactly."""
    return report.category in ("picture", "untold") and not report.picture_is_exact


def _findings(answer: FamilyMatch) -> tuple[Finding, ...]:
    family, reasons = answer.family_id, answer.match.reasons
    if not answer.causes:
        conflicts = _findings(answer.conflict) if answer.conflict else ()
        return Finding(rule=family, family=family, reasons=tuple(reasons)), *conflicts
    return tuple(
        Finding(rule=cause.id, family=family, reasons=(*reasons, *cause.match.reasons)) for cause in answer.causes
    )


def _labels(answer: FamilyMatch, options: Options) -> list[Label]:
    cause = answer.causes[0].rule if answer.causes else None
    labels = rule_labels(answer.family_id, answer.family, cause, options)
    if answer.given.report.environment.cards == "multi":
        labels.append(options.fixed_label("multi-card"))
    return labels
