"""Decide which of the candidates a reply says, and name the reason for each that is not posted unasked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.diagnosis.doubts import doubt_about
from bot.diagnosis.matching import FamilyMatch
from bot.diagnosis.model import HeldBack, Options, Reason, Review
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section
from bot.report.model import Report

_MOST_SURE = 2
_MOST_UNSURE = 3
_MOST_SECTIONS = 2
# Advice is held back for these only for want of someone to read the issue.
_DOUBTS: tuple[Reason, ...] = ("possible-bug", "checks-unproven")
# Below this, nearly all of the judged links were to another problem.
_LEAST_LIKELIHOOD = 0.2


@dataclass(frozen=True, slots=True)
class Candidates:
    """What could be said of a report."""

    report: Report
    advice: FamilyMatch | None = None
    # The advice is from a rule of the team's own.
    is_teams: bool = False
    # The request for the error as text. It is a candidate only where there is no advice.
    ask: bool = False
    # Best first.
    threads: Sequence[RelatedThread] = ()
    # No search can tell which of these answers the report, so only those in a review are ever linked.
    sections: Sequence[Section] = ()
    review: Review | None = None

    @property
    def subject(self) -> str:
        """The advice's rule, or `ask`, or nothing."""
        if self.advice:
            return leading_rule(self.advice)
        return "ask" if self.ask else ""


@dataclass(frozen=True, slots=True)
class Selection:
    """What the reply says. `held_back` is what would not be posted unasked, even where this reply says it."""

    advice: FamilyMatch | None
    ask: bool
    links: tuple[RelatedThread, ...]
    held_back: tuple[HeldBack, ...]
    docs: tuple[Section, ...] = ()


def select(found: Candidates, options: Options) -> Selection:
    """A person who asks gets all that was found. Anyone else gets only what nothing speaks against."""
    if options.keeps_out:
        return _kept_out(found, options, options.keeps_out)
    against = _after_review(_against_subject(found, options), found, options)
    links, held_links = _select_links(found, options)
    held_back = [HeldBack(what="advice" if found.advice else "ask", reason=against)] if against else []

    gives_advice = not against or options.commanded or not options.withholds_advice
    is_preview = against == "not-blocked" and not options.withholds_advice
    asks = found.ask and (not against or options.commanded or is_preview)
    return Selection(
        advice=found.advice if gives_advice else None,
        ask=asks,
        links=_links_on_command(found.threads) if options.commanded else links,
        held_back=(*held_back, *held_links),
        docs=found.review.sections[:_MOST_SECTIONS] if found.review else (),
    )


def open_to_review(found: Candidates, options: Options) -> Candidates:
    """Those candidates that would be posted if a model chose them."""
    if options.keeps_out:
        return Candidates(found.report)
    if _if_chosen(_against_subject(found, options), found):
        found = replace(found, advice=None, ask=False)
    threads = [thread for thread in found.threads if _against_link(_as_sure(thread), options) is None]
    return replace(found, threads=[thread for thread in threads if not thread.is_saved_answer])


def _kept_out(found: Candidates, options: Options, reason: Reason) -> Selection:
    """Nothing is posted. What has a reason of its own keeps it."""
    otherwise = select(found, options.model_copy(update={"keeps_out": None, "withholds_advice": True}))
    held_back = [HeldBack(what="link", reason=reason, number=thread.number) for thread in otherwise.links]
    if otherwise.advice or otherwise.ask:
        held_back.insert(0, HeldBack(what="ask" if otherwise.ask else "advice", reason=reason))
    advice = None if options.withholds_advice else found.advice
    return Selection(advice, ask=False, links=(), held_back=(*held_back, *otherwise.held_back))


def leading_rule(advice: FamilyMatch) -> str:
    return advice.causes[0].id if advice.causes else advice.family_id


def _against_subject(found: Candidates, options: Options) -> Reason | None:
    if found.advice:
        return _against_advice(found.advice, options, is_teams=found.is_teams)
    return _against_ask(found.report, options) if found.ask else None


def _after_review(reason: Reason | None, found: Candidates, options: Options) -> Reason | None:
    """A model may drop what nothing speaks against, and settle a doubt. Any other reason stands."""
    review = found.review
    if review is None or review.subject != found.subject or found.subject in ("", options.already_said):
        return reason
    if review.keeps_subject:
        return _if_chosen(reason, found)
    return reason or "dropped-in-review"


def _if_chosen(reason: Reason | None, found: Candidates) -> Reason | None:
    return None if found.advice and reason in _DOUBTS else reason


def _against_advice(advice: FamilyMatch, options: Options, *, is_teams: bool) -> Reason | None:
    if leading_rule(advice) == options.already_said:
        return None
    if leading_rule(advice) in options.muted_rules:
        return "muted"
    if not (options.causes if advice.causes else options.general_checks):
        return "switched-off"
    if is_teams:
        return None  # A team knows its users.
    doubt = doubt_about(advice)
    if doubt == "checks-unproven" and options.general_checks == "all":
        return None
    return doubt


def _against_ask(report: Report, options: Options) -> Reason | None:
    if options.already_said == "ask" and not options.commanded:
        return None
    if not options.asks:
        return "switched-off"
    if report.looks_like_own_bug:
        return "possible-bug"
    # The reporter takes it that their file was read, and is told if it was not.
    if not report.blocked_on_error and not any(file.problem for file in report.files):
        return "not-blocked"
    return None


def _select_links(found: Candidates, options: Options) -> tuple[tuple[RelatedThread, ...], list[HeldBack]]:
    links: list[RelatedThread] = []
    held_back = []
    chosen = found.review.threads if found.review else ()
    threads = [_as_sure(thread) if thread.key in chosen else thread for thread in found.threads]
    for thread in sorted(threads, key=lambda thread: not thread.is_saved_answer):
        reason = _against_link(thread, options)
        # A maintainer's choice outlasts a model's.
        if reason is None and found.review and thread.key not in chosen and not thread.is_saved_answer:
            reason = "dropped-in-review"
        if reason is None and len(links) == _MOST_SURE:
            reason = "enough-links"
        if reason:
            held_back.append(HeldBack(what="link", reason=reason, number=thread.number))
        else:
            links.append(thread)
    return tuple(links), held_back


def _as_sure(thread: RelatedThread) -> RelatedThread:
    return thread.model_copy(update={"sure": True})


def _against_link(thread: RelatedThread, options: Options) -> Reason | None:
    if thread.bait:
        return "offers-a-download"
    if not thread.sure:
        return "unsure"
    if not options.links:
        return "switched-off"
    is_open_report = thread.is_open and thread.same_error
    if _has_no_answer(thread) and not is_open_report:
        return "no-answer"
    return None


def _links_on_command(threads: Sequence[RelatedThread]) -> tuple[RelatedThread, ...]:
    """The sure ones first, and among them those that lead somewhere."""
    threads = [thread for thread in threads if not thread.bait and thread.likelihood >= _LEAST_LIKELIHOOD]
    sure = sorted((thread for thread in threads if thread.sure), key=_is_dead_end)
    unsure = [thread for thread in threads if not thread.sure and not _is_dead_end(thread)]
    return (*sure[:_MOST_SURE], *unsure[:_MOST_UNSURE])


def _has_no_answer(thread: RelatedThread) -> bool:
    return thread.unanswered and thread.fix is None


def _is_dead_end(thread: RelatedThread) -> bool:
    return thread.is_open is False and _has_no_answer(thread)
