"""From a report's facts to its findings, reply and labels."""

from bot.diagnosis import reply
from bot.diagnosis.catalog import Catalog
from bot.diagnosis.conditions import MatchInput
from bot.diagnosis.matching import FamilyMatch, find_answer
from bot.diagnosis.model import FIXED_LABELS, Diagnosis, Finding, Label, Options
from bot.report.model import Language, Report

_FAMILY_COLOR = "c5def5"
_LONGEST_DESCRIPTION = 100  # GitHub's limit


def diagnose(report: Report, catalog: Catalog, options: Options = Options()) -> Diagnosis:  # noqa: B008 (frozen)
    """Answer a known error, ask for one that is not shown, and otherwise stay silent."""
    language = options.language or report.language
    if _may_answer(report, options) and (answer := find_answer(report, catalog, options.disabled_rules)):
        return _answered(answer, language, options)
    if _lacks_error_text(report):
        return _asked(report, language, options)
    text = reply.unknown(report, language) if options.commanded else None
    return Diagnosis(
        report=report, language=language, outcome="unknown", findings=(), missing=(), labels=(), reply=text
    )


def _may_answer(report: Report, options: Options) -> bool:
    """A question may quote a known error. Only someone who asks for a diagnosis gets one for it."""
    quotes_an_error = report.kind != "failure" and report.signature is not None
    return options.commanded or not quotes_an_error


def _answered(answer: FamilyMatch, language: Language, options: Options) -> Diagnosis:
    report = answer.given.report.model_copy(update={"signature": answer.given.signature, "kind": "failure"})
    rule = answer.causes[0].rule if answer.causes else answer.family
    missing = reply.askable((fact for fact in rule.asks if fact not in report.mentioned), answer.given)
    return Diagnosis(
        report=report,
        language=language,
        outcome="answer",
        findings=_findings(answer),
        missing=missing,
        labels=tuple(_labels(answer, options.label_prefix)),
        reply=reply.answer(answer, missing, language),
    )


def _asked(report: Report, language: Language, options: Options) -> Diagnosis:
    wanted = ("error_text",) if report.environment.paddle_version else ("error_text", "paddle_version")
    missing = reply.askable(wanted, MatchInput(report, report.signature))
    return Diagnosis(
        report=report,
        language=language,
        outcome="ask",
        findings=(),
        missing=missing,
        labels=(_fixed_label("needs-info", options.label_prefix),),
        reply=reply.ask(report, missing, language),
    )


def _lacks_error_text(report: Report) -> bool:
    if report.kind != "failure":
        return False
    signature = report.signature
    # A picture's error that no rule knows may have been misread, so its text is still wanted.
    return signature is None or not signature.message or signature.from_screenshot


def _findings(answer: FamilyMatch) -> tuple[Finding, ...]:
    family, reasons = answer.family_id, answer.match.reasons
    if not answer.causes:
        return (Finding(rule=family, family=family, reasons=tuple(reasons)),)
    return tuple(
        Finding(rule=cause.id, family=family, reasons=(*reasons, *cause.match.reasons)) for cause in answer.causes
    )


def _labels(answer: FamilyMatch, prefix: str) -> list[Label]:
    description = answer.family.title.en.replace("`", "")[:_LONGEST_DESCRIPTION]
    labels = [Label(name=prefix + answer.family_id, color=_FAMILY_COLOR, description=description)]
    if answer.causes and answer.causes[0].rule.known_bug:
        labels.append(_fixed_label("known-bug", prefix))
    if answer.given.report.environment.cards == "multi":
        labels.append(_fixed_label("multi-card", prefix))
    return labels


def _fixed_label(name: str, prefix: str) -> Label:
    color, description = FIXED_LABELS[name]
    return Label(name=prefix + name, color=color, description=description)
