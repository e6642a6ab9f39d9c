"""Pick the comment that holds a thread's fix, by what it says and by what follows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.diagnosis.related import Fix, FixBasis
from bot.history.comments import CommentDigest

# A fix is named from this score up.
_ENOUGH = 2.0
_PULL_REQUEST = 6.0

# What a comment is worth by itself.
_REPORTER_SOLVED = 6.0
_OTHER_SOLVED = 4.0
_REPORTER_FOUND = 2.5
_RELEASED = 3.5
_REPORTER_RECIPE = 2.0
_ADVICE = 1.0
# What each of its traits adds to advice.
_WORDING = {
    "cures": 1.5,
    "directs": 1.0,
    "changes": 0.5,
    "explains": 0.5,
    "specifics": 0.5,
    "command": 0.5,
    "code": 0.5,
    "refers": 0.25,
    "hedges": -1.0,
    "asks": -1.0,
}
_STILL_OPEN = -1.25

# What the reactions to it add.
_REPORTER_CONFIRMED = 3.0
_OTHER_CONFIRMED = 2.0
_THANKED = 0.75
_LIKE = 0.75
_MOST_LIKES = 4
_REPORTER_REFUTED = -4.0
_DOUBTED = -0.75

_MOST_ADDRESSED = 20
_OFFERS = frozenset(
    {"released", "changes", "advises", "command", "code", "cures", "refers", "explains", "found", "hedges"}
)
_MEANS = frozenset({"changes", "directs", "uses", "command", "code", "specifics", "explains", "found"})
_SUCCESS = frozenset({"works", "cures"})
_STILL_AT_IT = frozenset({"asks", "fails", "log", "hedges", "will_try"})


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


def holds_no_answer(comments: Sequence[CommentDigest], reporter: str | None) -> bool:
    """Whether no comment says anything that could help someone with the same problem."""
    if any(comment.is_answer for comment in comments) or _weighed(comments, reporter, is_closed=True):
        return False
    return not any(_is_remark(comment) for comment in comments if not _is_by(comment, reporter))


def _is_remark(comment: CommentDigest) -> bool:
    """Whether a comment says something in words that we do not know, which may be an answer."""
    if comment.traits & {"me_too", "download", "asks", "housekeeping"}:
        return False
    return bool(comment.traits & {"other", "uses", "specifics"})


def _is_by(comment: CommentDigest, reporter: str | None) -> bool:
    """Two deleted accounts are not one person."""
    return comment.author is not None and comment.author == reporter


def _weighed(comments: Sequence[CommentDigest], reporter: str | None, *, is_closed: bool) -> list[_Candidate]:
    """Each comment that offers a fix, with what the later ones add or take away."""
    candidates: list[_Candidate] = []
    # The advice that the reporter has not yet replied to.
    pending: list[_Candidate] = []
    is_solved = False
    closing_word = _closing_word(comments) if is_closed else None
    for comment in comments:
        if _is_by(comment, reporter):
            candidate = _reporters_fix(comment, is_solved=is_solved, is_closing_word=comment is closing_word)
            _weigh_reporters_reply(comment, _addressed(comment, candidates, pending), has_own_fix=bool(candidate))
            is_solved = _leaves_solved(comment, is_solved)
            if "will_try" not in comment.traits:
                pending = []
        else:
            candidate = _others_fix(comment, is_closed=is_closed)
            if candidate is None:
                _weigh_others_reply(comment, _addressed(comment, candidates, candidates))
        if candidate:
            candidate.score += _LIKE * min(comment.likes, _MOST_LIKES)
            candidates.append(candidate)
            pending.append(candidate)
    return [candidate for candidate in candidates if not candidate.comment.ours]


def _closing_word(comments: Sequence[CommentDigest]) -> CommentDigest | None:
    """The last comment but for "me too" and housekeeping, unless it answers a request for facts."""
    said = [comment for comment in comments if not comment.traits & {"housekeeping", "me_too"}]
    if not said:
        return None
    for previous in said[-2:-1]:
        if previous.by_maintainer and previous.traits & {"asks", "hedges"} == {"asks"}:
            return None
    return said[-1]


def _leaves_solved(comment: CommentDigest, was_solved: bool) -> bool:
    if comment.traits & {"asks", "fails", "log"}:
        return False
    return was_solved or "works" in comment.traits


def _reporters_fix(comment: CommentDigest, *, is_solved: bool, is_closing_word: bool) -> _Candidate | None:
    traits = comment.traits
    if traits & {"fails", "download"}:
        return None
    if "asks" in traits and not {"works", "changes"} <= traits:
        return None  # They are still at it, or have gone on to their next problem.
    if traits & _SUCCESS and traits & _MEANS:
        return _Candidate(comment, _REPORTER_SOLVED, "reporter")
    if "found" in traits:
        return _Candidate(comment, _REPORTER_FOUND, "reporter")
    if traits & _STILL_AT_IT:
        return None
    if is_solved and traits & _MEANS:
        return _Candidate(comment, _REPORTER_FOUND, "reporter")
    if _is_bare_fix(traits, is_closing_word=is_closing_word):
        return _Candidate(comment, _REPORTER_RECIPE)
    return None


def _is_bare_fix(traits: frozenset[str], *, is_closing_word: bool) -> bool:
    """A command, a change or a cause, with no word of success, is how some reporters say what helped."""
    if "recounts" in traits:
        return False
    is_recipe = "command" in traits or {"changes", "specifics"} <= traits
    if is_closing_word:
        return is_recipe or "explains" in traits
    return is_recipe and traits <= _MEANS


def _others_fix(comment: CommentDigest, *, is_closed: bool) -> _Candidate | None:
    if comment.ours:
        return _Candidate(comment, 0)
    traits = comment.traits
    if not comment.by_maintainer:
        if traits & {"fails", "download"}:
            return None
        if _tells_own_success(traits):
            return _Candidate(comment, _OTHER_SOLVED, "others")
        if traits & {"me_too", "asks", "log", "recounts"} and not traits & {"advises", "cures", "found"}:
            return None
    if not _offers_advice(traits):
        return None
    score = _RELEASED if "released" in traits else _ADVICE
    score += sum(weight for trait, weight in _WORDING.items() if trait in traits)
    return _Candidate(comment, score if is_closed else score + _STILL_OPEN)


def _offers_advice(traits: frozenset[str]) -> bool:
    if "housekeeping" in traits:
        # A closing note speaks of updates and reopening, which are no advice.
        return bool(traits & {"released", "explains", "specifics", "cures"} and traits & _OFFERS)
    if "cures" in traits:
        return bool(traits & _MEANS)
    return bool(traits & _OFFERS)


def _tells_own_success(traits: frozenset[str]) -> bool:
    if "works" in traits:
        return bool(traits & _MEANS)
    # People seldom tell what they changed or ran unless it worked.
    is_recipe = {"recounts", "command"} <= traits or {"recounts", "changes", "specifics"} <= traits
    return is_recipe and not traits & _STILL_AT_IT


def _addressed(comment: CommentDigest, advice: list[_Candidate], otherwise: list[_Candidate]) -> list[_Candidate]:
    """The advice that a comment may be about, oldest first: what it quotes, else whose author it mentions."""
    by_others = _recent_by_others(comment, advice)
    quoted = [offer for offer in by_others if comment.quotes and offer.comment.opening == comment.quotes]
    mentioned = [offer for offer in by_others if offer.comment.author in comment.mentions]
    return quoted or mentioned or _recent_by_others(comment, otherwise)


def _recent_by_others(comment: CommentDigest, advice: list[_Candidate]) -> list[_Candidate]:
    return [offer for offer in advice[-_MOST_ADDRESSED:] if offer.comment.author != comment.author]


def _weigh_reporters_reply(comment: CommentDigest, advice: list[_Candidate], *, has_own_fix: bool) -> None:
    traits = comment.traits
    if not advice or has_own_fix or "will_try" in traits:
        return
    latest = advice[-1]
    if traits & {"fails", "log"}:
        latest.score += _REPORTER_REFUTED
        _doubt(advice[:-1])
    elif traits & _SUCCESS and not traits & {"unaided", "asks"}:
        latest.score += _REPORTER_CONFIRMED
        latest.basis = "reporter"
    elif "asks" in traits:
        return  # A question about the advice is neither for it nor against it.
    elif "thanks" in traits:
        latest.score += _THANKED
    else:
        _doubt(advice)  # They go on with the problem.


def _doubt(advice: list[_Candidate]) -> None:
    for offer in advice:
        offer.score += _DOUBTED


def _weigh_others_reply(comment: CommentDigest, advice: list[_Candidate]) -> None:
    if not advice or comment.traits & {"asks", "housekeeping"}:
        return
    latest = advice[-1]
    if "fails" in comment.traits:
        latest.score += _DOUBTED
    elif "works" in comment.traits:
        latest.score += _OTHER_CONFIRMED
        if latest.basis == "suggested":
            latest.basis = "others"
    elif "thanks" in comment.traits and not comment.by_maintainer:
        latest.score += _THANKED
