"""Open issues that are one problem, or that an answered thread settles. Facts propose pairs, and the judge decides."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from bot.diagnosis.related import RelatedThread
from bot.history.inbox.facts import ThreadFacts
from bot.history.inbox.items import CloseReader, Group, Item, grouped, merged

# These keep the cost level, however many issues are open.
_MOST_BY_ERROR = 60
_MOST_BY_TITLE = 90
_MOST_TITLES_LOOKED_UP = 500
_MOST_WITH_A_TERM = 15


def duplicates(threads: Sequence[ThreadFacts], reader: CloseReader) -> list[Item]:
    """The likeliest first."""
    relevant = [thread for thread in threads if thread.is_open_issue or thread.fixed_at is not None]
    proposed = [*_by_error(relevant), *_by_title(relevant)]
    matches = reader.judge([(group[-1].number, group[0].number) for group in proposed])
    sure = [(match, group) for match, group in zip(matches, proposed, strict=True) if match and match.sure]
    sure = [(match, group) for match, group in sure if not _may_be_a_series(group, reader)]
    sure.sort(key=lambda pair: -pair[0].likelihood)
    answers = {match.number: match for match, _ in sure if match.fix}
    items = (_item(group, answers) for group in merged(group for _, group in sure))
    return [item for item in items if len(item.issues) > 1]


def _by_error(threads: Sequence[ThreadFacts]) -> list[Group]:
    """The open issues with each error, after its newest answered thread. A group's two ends stand for it all."""
    groups = []
    for same in grouped(threads, lambda thread: thread.error_key).values():
        answered = [thread for thread in same if thread.fixed_at is not None]
        waiting = [thread for thread in same if thread.is_open_issue and thread not in answered[-1:]]
        if waiting and len(group := (*answered[-1:], *waiting)) > 1:
            groups.append(group)
    return nlargest(_MOST_BY_ERROR, groups, key=lambda group: (len(group), group[-1].number))


def _by_title(threads: Sequence[ThreadFacts]) -> list[Group]:
    """Of the newest open issues, each with the thread whose title is most like its own."""
    newest = [thread for thread in threads if thread.is_open_issue][-_MOST_TITLES_LOOKED_UP:]
    with_term: dict[str, list[ThreadFacts]] = {term: [] for thread in newest for term in thread.title_terms.split()}
    for thread in threads:
        for term in with_term.keys() & thread.title_terms.split():
            with_term[term].append(thread)
    # By their numbers, since two threads may find each other.
    pairs = {}
    for thread in newest:
        for likeness, other in nlargest(1, _alike(thread, with_term)):
            is_first = other.number < thread.number or other.fixed_at is not None
            first, second = (other, thread) if is_first else (thread, other)
            pairs[first.number, second.number] = likeness, (first, second)
    return [pair for _, pair in nlargest(_MOST_BY_TITLE, pairs.values())]


def _alike(thread: ThreadFacts, with_term: dict[str, list[ThreadFacts]]) -> Iterator[tuple[float, ThreadFacts]]:
    """The newest threads with its title's two rarest terms, and the share of terms that the titles have in common."""
    terms = set(thread.title_terms.split())
    rarest = sorted((len(with_term[term]), term) for term in terms if len(with_term[term]) > 1)[:2]
    for _, term in rarest:
        for other in with_term[term][-_MOST_WITH_A_TERM:]:
            if other is not thread:
                theirs = other.title_terms.split()
                shared = len(terms.intersection(theirs))
                # One more below, so that a title of one word does not lead.
                yield shared / (len(terms) + len(theirs) - shared + 1), other


def _may_be_a_series(group: Group, reader: CloseReader) -> bool:
    """Requests and tasks come in series that read alike. Only the very same title makes two of them one."""
    if any(thread.error for thread in group) or group[0].title == group[-1].title:
        return False
    report = reader.report(group[-1].number)
    return report is None or report.category == "other"


def _item(group: Group, answers: dict[int, RelatedThread]) -> Item:
    settled_by = next((thread for thread in reversed(group) if thread.number in answers), None)
    waiting = tuple(thread for thread in group if thread.is_open_issue and thread is not settled_by)
    keys = {thread.error_key for thread in waiting}
    error = waiting[0].error if len(keys) == 1 and None not in keys else None
    if settled_by:
        return Item("duplicates", waiting, "settled", error, settled_by=settled_by, fix=answers[settled_by.number].fix)
    return Item("duplicates", waiting, "one-error" if error else "one-problem", error)
