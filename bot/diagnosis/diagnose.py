"""From a report's facts to its findings, reply and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.diagnosis import reply
from bot.diagnosis.matching import FamilyMatch, find_answer
from bot.diagnosis.model import (
    HELD_BACK,
    IN_DOCS,
    NEEDS_INFO,
    POSSIBLE_BUG,
    SEEN_BEFORE,
    Diagnosis,
    Finding,
    Label,
    Options,
    Review,
)
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.reply import Footer
from bot.diagnosis.reply.quoting import fit_to_show
from bot.diagnosis.section import Section
from bot.diagnosis.select import Candidates, Selection, leading_rule, open_to_review, select
from bot.diagnosis.symptoms import find_symptom, with_conflict
from bot.report.model import Language, Report
from bot.rules.catalog import Catalog
from bot.rules.conditions import MatchInput
from bot.rules.model import Cause, Family

_FAMILY_COLOR = "c5def5"
_LONGEST_DESCRIPTION = 100  # GitHub's limit


class _Said(NamedTuple):
    outcome: Literal["answer", "ask", "unknown"]
    missing: tuple[str, ...]
    text: str | None


def diagnose(
    report: Report,
    catalog: Catalog,
    options: Options = Options(),  # noqa: B008 (frozen)
    related: Sequence[RelatedThread] = (),
    review: Review | None = None,
) -> Diagnosis:
    """Find the advice for a report, or else the need for its error, and reply with what `select` lets through."""
    found = replace(_find(report, catalog, options, related), review=review)
    chosen = select(found, options)
    report, language = found.report, options.language or report.language
    links = tuple(map(fit_to_show, chosen.links))
    ending = Footer(links, options.repository, options.footer_link, chosen.docs)
    outcome, missing, text = _say(report, chosen, language, ending, options)
    return Diagnosis(
        report=report,
        language=language,
        outcome=outcome,
        findings=_findings(found.advice) if found.advice else (),
        missing=missing,
        labels=_labels_under(found, chosen, options),
        reply=text,
        related=tuple(related),
        links=links,
        docs=chosen.docs,
        held_back=chosen.held_back,
    )


def candidates_to_review(
    report: Report, catalog: Catalog, options: Options, related: Sequence[RelatedThread], sections: Sequence[Section]
) -> Candidates:
    """What a model is to choose among, before its review is given to `diagnose`."""
    return open_to_review(replace(_find(report, catalog, options, related), sections=sections), options)


def rule_labels(family_id: str, family: Family, cause: Cause | None, options: Options) -> list[Label]:
    """The labels that go with a rule's answer, whatever the report."""
    description = family.title.en.replace("`", "")[:_LONGEST_DESCRIPTION]
    labels = [Label(name=options.label_name(family_id), color=_FAMILY_COLOR, description=description)]
    if cause and cause.known_bug:
        labels.append(options.fixed_label("known-bug"))
    return labels


def _find(report: Report, catalog: Catalog, options: Options, related: Sequence[RelatedThread]) -> Candidates:
    disabled = options.disabled_rules
    if _may_answer(report, options) and (answer := find_answer(report, catalog, disabled)):
        report = report.model_copy(update={"signature": answer.given.signature, "kind": "failure"})
        # A muted conflict is only left out, since the error's own checks stand without it.
        advice: FamilyMatch | None = with_conflict(answer, catalog, disabled | options.muted_rules)
    else:
        advice = find_symptom(report, catalog, disabled)
    if advice is None:
        return Candidates(report, ask=_lacks_error_text(report), threads=related)
    return Candidates(report, advice, is_teams=not catalog.is_built_in(leading_rule(advice)), threads=related)


def _may_answer(report: Report, options: Options) -> bool:
    """A question may quote a known error. Only someone who asks for a diagnosis gets one for it."""
    quotes_an_error = report.kind != "failure" and report.signature is not None
    return options.commanded or not quotes_an_error


def _say(report: Report, chosen: Selection, language: Language, ending: Footer, options: Options) -> _Said:
    if chosen.advice:
        return _say_advice(report, chosen.advice, language, ending)
    if chosen.ask:
        wanted = ("error_text",) if report.environment.paddle_version else ("error_text", "paddle_version")
        missing = reply.askable(wanted, MatchInput(report, report.signature))
        return _Said("ask", missing, reply.ask(report, missing, language, ending))
    if options.commanded or chosen.links or chosen.docs:
        return _Said("unknown", (), reply.unknown(report, language, ending))
    return _Said("unknown", (), None)


def _say_advice(report: Report, answer: FamilyMatch, language: Language, ending: Footer) -> _Said:
    rule = answer.causes[0].rule if answer.causes else answer.family
    missing = reply.askable((fact for fact in rule.asks if fact not in report.mentioned), answer.given)
    asked_in_steps = [fact for fact in answer.asked_in_steps if fact not in report.mentioned]
    text = reply.answer(answer, [fact for fact in missing if fact not in asked_in_steps], language, ending)
    return _Said("answer", tuple(dict.fromkeys((*missing, *asked_in_steps))), text)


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


def _labels_under(found: Candidates, chosen: Selection, options: Options) -> tuple[Label, ...]:
    """Where the bot keeps out it adds no label, unless labels are just what is wanted."""
    if options.keeps_out is None:
        return tuple(_labels(found, chosen, options))
    if options.keeps_out != "labels-only":
        return ()
    labels = _labels(found, select(found, options.model_copy(update={"keeps_out": None})), options)
    return tuple(label for label in labels if label != options.fixed_label(HELD_BACK))


def _labels(found: Candidates, chosen: Selection, options: Options) -> Iterator[Label]:
    reasons = {held.reason for held in chosen.held_back}
    # A rule that is often wrong here says nothing of the family either.
    if found.advice and (chosen.advice or "muted" not in reasons):
        cause = found.advice.causes[0].rule if found.advice.causes else None
        yield from rule_labels(found.advice.family_id, found.advice.family, cause, options)
        if found.report.environment.cards == "multi":
            yield options.fixed_label("multi-card")
        if not chosen.advice:
            yield options.fixed_label(HELD_BACK)
    if found.report.looks_like_own_bug:
        yield options.fixed_label(POSSIBLE_BUG)
    # A held-back ask is made on command, but the issue is not marked as waiting for it. A model has no say there.
    if chosen.ask and not any(held.what == "ask" and held.reason != "dropped-in-review" for held in chosen.held_back):
        yield options.fixed_label(NEEDS_INFO)
    if any(thread.sure for thread in chosen.links):
        yield options.fixed_label(SEEN_BEFORE)
    if chosen.docs:
        yield options.fixed_label(IN_DOCS)
