"""Choose, among the threads that a search found, those worth showing, each with its fix."""

from collections.abc import Iterable

from bot.diagnosis.related import RelatedThread
from bot.history.duplicates import Rarity, Verdict, judge
from bot.history.entries import Entry, Features, Query
from bot.history.fixes import holds_no_answer, pick_fix

MOST_RELATED = 5
_MOST_WEIGHED = 12


def choose_related(query: Query, candidates: Iterable[Entry], rarity: Rarity) -> tuple[RelatedThread, ...]:
    """The likeliest duplicates, best first."""
    judged = []
    for entry in candidates:
        if is_bait(entry, query.problem):
            continue
        if verdict := judge(query.problem, entry.problem, rarity):
            judged.append((verdict, entry))
    judged.sort(key=lambda pair: (not pair[0].sure, -pair[0].rank, -pair[1].number))
    weighed = judged[:_MOST_WEIGHED] + [pair for pair in judged[_MOST_WEIGHED:] if _is_solved_duplicate(*pair)]
    related = [related_thread(entry, query, verdict) for verdict, entry in weighed]
    return tuple(sorted(related, key=_usefulness)[:MOST_RELATED])


def is_bait(entry: Entry, problem: Features) -> bool:
    """Whether its opening post would send someone with this problem to a source that the bot does not vouch for."""
    return not entry.sources <= problem.error_names


def related_thread(entry: Entry, query: Query, match: Verdict | RelatedThread) -> RelatedThread:
    """The thread with its fix, as whoever asks may be told of it."""
    conversation = entry.conversation(query.as_of)
    fix = pick_fix(conversation, query.problem.error_names)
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
        reasons=match.reasons,
    )


def _is_solved_duplicate(verdict: Verdict, entry: Entry) -> bool:
    return verdict.sure and entry.has_fix


def _usefulness(thread: RelatedThread) -> int:
    """Of several duplicates, one that was solved helps most. Among equals, the likeliest stays first."""
    if not thread.sure:
        return 3
    if thread.fix:
        return 0
    return 2 if thread.unanswered else 1
