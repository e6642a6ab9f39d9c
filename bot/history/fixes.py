"""Pick the comment that holds a thread's fix, by what it says and by what follows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.diagnosis.related import Fix, FixBasis
from bot.history.comments import CommentDigest

# How much each kind of evidence says that a comment is the fix. A fix is named from _ENOUGH up.
_REPORTER_SOLVED = 4.0
_OTHER_SOLVED = 3.0
_REPORTER_CONFIRMED = 3.0
_OTHER_CONFIRMED = 2.0
_EXPLAINED = 2.5
_PULL_REQUEST = 3.5
_DEFINITE_ADVICE = 2.0
_THANKED = 1.5
_SPECIFIC = 0.5
_LIKE = 0.75
_MOST_LIKES = 4
_REPORTER_REFUTED = -3.0
_DOUBTED = -0.5
_ENOUGH = 2.0
_MOST_ADDRESSED = 20
_BARE_COMMAND = frozenset({"command", "code", "specifics", "acts"})


@dataclass
class _Candidate:
    comment: CommentDigest
    score: float
    basis: FixBasis = "suggested"


def pick_fix(
    comments: Sequence[CommentDigest], reporter: str | None, *, is_open: bool | None, pull_request_url: str | None
) -> Fix | None:
    """The best supported fix, or None where none is clear."""
    for comment in comments:
        if comment.is_answer and comment.url:
            return Fix(url=comment.url, basis="accepted")
    candidates = _weighed(comments, reporter, is_closed=is_open is False)
    best = max(candidates, key=lambda candidate: candidate.score, default=None)
    if pull_request_url and (best is None or best.score < _PULL_REQUEST):
        return Fix(url=pull_request_url, basis="pull_request")
    if best and best.comment.url and best.score >= _ENOUGH:
        return Fix(url=best.comment.url, basis=best.basis)
    return None


def _weighed(comments: Sequence[CommentDigest], reporter: str | None, *, is_closed: bool) -> list[_Candidate]:
    """Each comment that offers a fix, with what the later ones add or take away."""
    candidates: list[_Candidate] = []
    # The advice that the reporter has not yet replied to.
    pending: list[_Candidate] = []
    troubled_until = _last_trouble(comments, reporter)
    for position, comment in enumerate(comments):
        by_reporter = _is_by(comment, reporter)
        _weigh_reaction(comment, by_reporter, _addressed(comment, pending if by_reporter else candidates))
        if by_reporter and "will_try" not in comment.traits:
            pending = []
        if comment.ours or _offers_a_fix(comment, by_reporter):
            candidate = _candidate(comment, by_reporter, is_last_word=is_closed and position >= troubled_until)
            candidates.append(candidate)
            pending.append(candidate)
    return [candidate for candidate in candidates if not candidate.comment.ours]


def _is_by(comment: CommentDigest, reporter: str | None) -> bool:
    """Two deleted accounts are not one person."""
    return comment.author is not None and comment.author == reporter


def holds_no_answer(comments: Sequence[CommentDigest], reporter: str | None) -> bool:
    """Whether no comment says anything that could help someone with the same problem."""
    return not any(_may_help(comment, _is_by(comment, reporter)) for comment in comments)


def _may_help(comment: CommentDigest, by_reporter: bool) -> bool:
    if comment.is_answer or _offers_a_fix(comment, by_reporter):
        return True
    if by_reporter or comment.traits & {"me_too", "download"}:
        return False
    if "hedges" in comment.traits:
        return True
    return not comment.traits & {"asks", "housekeeping"} and bool(comment.traits & {"other", "specifics"})


def _offers_a_fix(comment: CommentDigest, by_reporter: bool) -> bool:
    traits = comment.traits
    if "fails" in traits or ("download" in traits and not comment.by_maintainer):
        return False
    if by_reporter and "asks" in traits and "specifics" not in traits:
        return False  # They have gone on to their next problem.
    if "explains" in traits:
        return True
    if "works" in traits and traits & {"acts", "specifics"}:
        return True
    if by_reporter:
        # A bare command, with no log and no question, is how some reporters say what helped.
        return "command" in traits and traits <= _BARE_COMMAND
    if "me_too" in traits and "recounts" not in traits:
        return False
    return bool(traits & {"acts", "code", "command", "released"})


def _candidate(comment: CommentDigest, by_reporter: bool, *, is_last_word: bool) -> _Candidate:
    traits = comment.traits
    score = _LIKE * min(comment.likes, _MOST_LIKES)
    if "specifics" in traits:
        score += _SPECIFIC
    if "works" in traits and by_reporter:
        return _Candidate(comment, score + _REPORTER_SOLVED, "reporter")
    if "explains" in traits and by_reporter:
        return _Candidate(comment, score + _EXPLAINED, "reporter")
    if "works" in traits and not comment.by_maintainer:
        return _Candidate(comment, score + _OTHER_SOLVED, "others")
    if _needs_no_confirming(comment, by_reporter, is_last_word):
        score += _DEFINITE_ADVICE
    return _Candidate(comment, score)


def _needs_no_confirming(comment: CommentDigest, by_reporter: bool, is_last_word: bool) -> bool:
    traits = comment.traits
    if "asks" in traits:
        return False
    if comment.by_maintainer and "released" in traits:
        return True
    is_bystander = not by_reporter and not comment.by_maintainer
    if is_bystander and {"recounts", "acts", "specifics"} <= traits:
        return True
    if "hedges" in traits:
        return False
    if is_bystander:
        return "command" in traits or (is_last_word and "specifics" in traits)
    return is_last_word


def _last_trouble(comments: Sequence[CommentDigest], reporter: str | None) -> int:
    """The position of the reporter's last comment that goes on with the problem."""
    positions = (
        position
        for position, comment in enumerate(comments)
        if _is_by(comment, reporter) and not comment.traits & {"works", "thanks", "will_try"}
    )
    return max(positions, default=0)


def _addressed(comment: CommentDigest, advice: list[_Candidate]) -> list[_Candidate]:
    """The advice that a comment may be about, oldest first."""
    by_others = [offer for offer in advice[-_MOST_ADDRESSED:] if offer.comment.author != comment.author]
    return [offer for offer in by_others if offer.comment.author in comment.mentions] or by_others


def _weigh_reaction(comment: CommentDigest, by_reporter: bool, advice: list[_Candidate]) -> None:
    if not advice:
        return
    traits, latest = comment.traits, advice[-1]
    if "fails" in traits and by_reporter:
        latest.score += _REPORTER_REFUTED
        for earlier in advice[:-1]:
            earlier.score += _DOUBTED
    elif "fails" in traits:
        latest.score += _DOUBTED
    elif _offers_a_fix(comment, by_reporter):
        return  # It tells of a way of its own, which need not be the one advised.
    elif "works" in traits and by_reporter:
        latest.score += _REPORTER_CONFIRMED
        latest.basis = "reporter"
    elif "works" in traits:
        latest.score += _OTHER_CONFIRMED
        latest.basis = "others" if latest.basis == "suggested" else latest.basis
    elif "thanks" in traits and by_reporter and not traits & {"asks", "will_try"}:
        latest.score += _THANKED
