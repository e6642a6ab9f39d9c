"""Choose, among the threads that a search found, those worth showing, each with its fix."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.diagnosis.related import RelatedThread
from bot.history.duplicates import Pair, Rarity, Verdict, similarities
from bot.history.entries import Entry, Features, Query
from bot.history.error_keys import same_message
from bot.history.fixes.pick import holds_no_answer, pick_fix, saved_answer

MOST_RELATED = 5
# Of the candidates with another error or none, only the most similar are judged in full.
_MOST_BY_WORDING = 6
_LEAST_LIKELIHOOD = 0.025
# From here a saved answer is sure. Of the judged pairs with no error, it finds twice as many as the usual bar.
SURE_IF_SAVED = 0.5
# Between two threads of which one has no date.
_USUAL_GAP = timedelta(days=30)


def choose_related(query: Query, candidates: Sequence[Entry], rarity: Rarity) -> tuple[RelatedThread, ...]:
    """The likeliest duplicates, best first."""
    judged = [(verdict_on(query, entry, rarity), entry) for entry in _shortlist(query.problem, candidates, rarity)]
    judged = [pair for pair in judged if pair[0].likelihood >= _LEAST_LIKELIHOOD]
    judged.sort(key=lambda pair: (not pair[0].sure, -pair[0].likelihood, -pair[1].number))
    shown = judged[:MOST_RELATED] + [pair for pair in judged[MOST_RELATED:] if _is_solved_duplicate(*pair)]
    related = [related_thread(entry, query, verdict) for verdict, entry in shown]
    return tuple(sorted(related, key=_usefulness)[:MOST_RELATED])


def _shortlist(problem: Features, candidates: Sequence[Entry], rarity: Rarity) -> list[Entry]:
    alike = zip(similarities(problem, [entry.problem for entry in candidates], rarity), candidates, strict=True)
    ranked = [entry for _, entry in sorted(alike, key=lambda pair: (-round(pair[0], 6), -pair[1].number))]
    rest = [entry for entry in ranked[_MOST_BY_WORDING:] if entry.has_fix or _same_error(problem, entry.problem)]
    return ranked[:_MOST_BY_WORDING] + rest


def _same_error(new: Features, old: Features) -> bool:
    return new.error is not None and old.error is not None and same_message(new.error, old.error)


def verdict_on(query: Query, entry: Entry, rarity: Rarity) -> Verdict:
    apart = abs(query.created_at - entry.created_at) if query.created_at and entry.created_at else _USUAL_GAP
    pair = Pair(query.problem, entry.problem, rarity, apart.total_seconds())
    verdict = pair.verdict()
    if is_bait(entry, query.problem):
        return replace(verdict, sure=False)
    is_saved = saved_answer(entry.conversation(query.as_of), query.problem.error_names) is not None
    # Requests and tasks come in series that read alike.
    if query.is_request and not verdict.same_error:
        return replace(verdict, sure=verdict.sure and is_saved)
    if is_saved and verdict.likelihood >= SURE_IF_SAVED:
        return replace(verdict, sure=pair.agrees_in_detail() or pair.asks_the_same())
    return verdict


def is_bait(entry: Entry, problem: Features) -> bool:
    """Whether its opening post would send someone with this problem to a source that the bot does not vouch for."""
    return not entry.sources <= problem.error_names


def related_thread(entry: Entry, query: Query, match: Verdict | RelatedThread) -> RelatedThread:
    """The thread with its fix, as whoever asks may be told of it."""
    conversation = entry.conversation(query.as_of)
    bait = is_bait(entry, query.problem)
    fix = None if bait else pick_fix(conversation, query.problem.error_names)
    return RelatedThread(
        repository=entry.repository,
        number=entry.number,
        kind=entry.kind,
        url=entry.url,
        title=entry.title,
        is_open=conversation.is_open,
        sure=match.sure,
        same_error=match.same_error,
        fix=fix,
        unanswered=entry.comments is not None and not fix and holds_no_answer(conversation),
        bait=bait,
        likelihood=match.likelihood,
        reasons=match.reasons,
    )


def _is_solved_duplicate(verdict: Verdict, entry: Entry) -> bool:
    return verdict.sure and entry.has_fix


def _usefulness(thread: RelatedThread) -> int:
    """Of several duplicates, one that was solved helps most. Among equals, the likeliest stays first."""
    if not thread.sure:
        return 4
    if thread.fix:
        return 0 if thread.is_saved_answer else 1
    return 3 if thread.unanswered else 2
