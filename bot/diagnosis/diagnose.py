"""From a report's facts to its findings, reply and labels."""

from typing import Literal

from bot.diagnosis import reply
from bot.diagnosis.catalog import Catalog
from bot.diagnosis.matching import FamilyMatch, find_answer
from bot.diagnosis.model import FIXED_LABELS, Diagnosis, Finding, Label, Options
from bot.report.model import Report

_FAMILY_COLOR = "c5def5"
_LONGEST_DESCRIPTION = 100  # GitHub's limit


def diagnose(report: Report, catalog: Catalog, options: Options = Options()) -> Diagnosis:  # noqa: B008 (frozen)
    """Answer a known error, ask for one that is not shown, and otherwise stay silent."""
    language = options.language or report.language
    # A question may quote a known error. Only someone who asks for a diagnosis gets one for it.
    may_answer = report.kind == "failure" or report.signature is None or options.commanded
    answer = find_answer(report, catalog, options.disabled_rules) if may_answer else None
    outcome: Literal["answer", "ask", "unknown"]
    text: str | None
    missing: tuple[str, ...] = ()
    if answer:
        report = report.model_copy(update={"signature": answer.subject.signature, "kind": "failure"})
        asks = answer.causes[0].rule.asks if answer.causes else answer.family.asks
        missing = tuple(fact for fact in asks if fact not in report.mentioned)
        outcome, text = "answer", reply.answer(answer, missing, language)
        labels = _labels(answer, options.label_prefix)
    elif _lacks_error_text(report):
        missing = ("error_text",) if report.environment.paddle_version else ("error_text", "paddle_version")
        outcome, text = "ask", reply.ask(report, missing, language)
        labels = [_fixed_label("needs-info", options.label_prefix)]
    else:
        outcome, text, labels = "unknown", reply.unknown(report, language) if options.commanded else None, []
    return Diagnosis(
        report=report,
        language=language,
        outcome=outcome,
        findings=_findings(answer) if answer else (),
        missing=missing,
        labels=tuple(labels),
        reply=text,
    )


def _lacks_error_text(report: Report) -> bool:
    """A picture's error that no rule knows may have been misread, so its text is still wanted."""
    signature = report.signature
    return report.kind == "failure" and (signature is None or not signature.message or signature.from_screenshot)


def _findings(answer: FamilyMatch) -> tuple[Finding, ...]:
    family, reasons = answer.family_id, answer.proof.reasons
    causes = (
        Finding(rule=cause.id, family=family, reasons=(*reasons, *cause.proof.reasons)) for cause in answer.causes
    )
    return tuple(causes) or (Finding(rule=family, family=family, reasons=tuple(reasons)),)


def _labels(answer: FamilyMatch, prefix: str) -> list[Label]:
    description = answer.family.title.en.replace("`", "")[:_LONGEST_DESCRIPTION]
    labels = [Label(name=prefix + answer.family_id, color=_FAMILY_COLOR, description=description)]
    if answer.causes and answer.causes[0].rule.known_bug:
        labels.append(_fixed_label("known-bug", prefix))
    if answer.subject.report.environment.cards == "multi":
        labels.append(_fixed_label("multi-card", prefix))
    return labels


def _fixed_label(name: str, prefix: str) -> Label:
    color, description = FIXED_LABELS[name]
    return Label(name=prefix + name, color=color, description=description)
