"""Choose, among the threads that a search found, those worth showing, each with its fix."""

from collections.abc import Iterable
from datetime import datetime

from bot.diagnosis.related import RelatedThread
from bot.history.duplicates import Rarity, Verdict, judge
from bot.history.entries import Entry, Query
from bot.history.fixes import holds_no_answer, pick_fix

MOST_RELATED = 5
_MOST_WEIGHED = 12


def choose_related(query: Query, candidates: Iterable[Entry], rarity: Rarity) -> tuple[RelatedThread, ...]:
    """The likeliest duplicates, best first."""
    judged = []
    for entry in candidates:
        if verdict := judge(query.problem, entry.problem, rarity):
            judged.append((verdict, entry))
    judged.sort(key=lambda pair: (not pair[0].sure, -pair[0].rank, -pair[1].number))
    weighed = judged[:_MOST_WEIGHED] + [pair for pair in judged[_MOST_WEIGHED:] if _is_solved_twin(*pair)]
    related = [_related(entry, verdict, query.as_of) for verdict, entry in weighed]
    return tuple(sorted(related, key=_usefulness)[:MOST_RELATED])


def _is_solved_twin(verdict: Verdict, entry: Entry) -> bool:
    return verdict.sure and entry.has_fix


def _related(entry: Entry, verdict: Verdict, moment: datetime | None) -> RelatedThread:
    """The thread as it stood at `moment`."""
    comments = [comment for comment in entry.comments or () if not _is_after(comment.created_at, moment)]
    closed_later = _is_after(entry.closed_at, moment)
    is_open = True if closed_later else entry.is_open
    pull_request_url = None if closed_later else entry.closing_pull_request_url
    fix = pick_fix(comments, entry.author, is_open=is_open, pull_request_url=pull_request_url)
    return RelatedThread(
        repository=entry.repository,
        number=entry.number,
        kind=entry.kind,
        url=entry.url,
        title=entry.title,
        is_open=is_open,
        sure=verdict.sure,
        same_error=verdict.same_error,
        fix=fix,
        unanswered=entry.comments is not None and not fix and holds_no_answer(comments, entry.author),
        reasons=verdict.reasons,
    )


def _usefulness(thread: RelatedThread) -> int:
    """Of several twins, one that was solved helps most. Among equals, the likeliest stays first."""
    if not thread.sure:
        return 3
    if thread.fix:
        return 0
    return 2 if thread.unanswered else 1


def _is_after(time: datetime | None, moment: datetime | None) -> bool:
    return time is not None and moment is not None and time > moment
