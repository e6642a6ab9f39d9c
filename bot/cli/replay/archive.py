"""The issues of a replay as each other's history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import accumulate

from bot.cli.inputs.export import PastIssue
from bot.cli.replay.source import Source
from bot.cli.replay.spool import Spool
from bot.diagnosis.related import RelatedThread
from bot.history.entries import Entry, Query, entry_of
from bot.history.index.memory import MemoryPostings
from bot.history.index.search import Search
from bot.history.related import SURE_IF_SAVED
from bot.history.threads import PastThread
from bot.report.model import Report
from bot.report.reader import read_report


class Archive:
    """An export may be in any order, so every issue is added before any is looked up."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._spool: Spool[tuple[PastIssue, Report]] = Spool()
        # Each issue's position in the spool, and its entry.
        self._issues: list[tuple[int, Entry | None]] = []
        # The positions of those that are threads, by repository and number.
        self._positions: dict[tuple[str, int], int] = {}
        # By the repository's name, in lower case.
        self._postings: defaultdict[str, MemoryPostings] = defaultdict(MemoryPostings)

    def __len__(self) -> int:
        return len(self._issues)

    def add(self, issue: PastIssue) -> None:
        report = read_report(issue.title, issue.body, issue.comments)
        position = self._spool.put((issue, report))
        # What the reporter added later must not make a thread the duplicate of an issue that came in between.
        entry = self._put(issue.thread, position, None if issue.comments else report) if issue.thread else None
        self._issues.append((position, entry))

    def __iter__(self) -> Iterator[tuple[PastIssue, Report, tuple[RelatedThread, ...]]]:
        """Each issue in the source's order, with its report and the earlier threads that look like it."""
        searches = {name: self._search_for(name) for name in self._postings}
        highest_by = _highest_number_by_time(entry for _, entry in self._issues if entry)
        for position, entry in self._issues:
            issue, report = self._spool.get(position)
            if entry is None:
                yield issue, report, ()
                continue
            highest = highest_by.get(entry.created_at, entry.number)
            yield issue, report, self._related(searches[entry.repository.lower()], entry, report, highest)

    def thread(self, repository: str, number: int) -> PastThread:
        """With its comments, if the source can tell them."""
        self._fetch_comments(repository, number)
        return self._thread(repository, number)

    def text_of(self, thread: RelatedThread) -> PastThread:
        """As the search knew it."""
        return self._thread(thread.repository, thread.number)

    def close(self) -> None:
        self._spool.close()

    def _thread(self, repository: str, number: int) -> PastThread:
        issue, _ = self._spool.get(self._positions[repository, number])
        assert issue.thread
        return issue.thread

    def _put(self, thread: PastThread, position: int, report: Report | None = None) -> Entry:
        entry = entry_of(thread, report)
        self._positions[thread.repository, thread.number] = position
        self._postings[thread.repository.lower()].put([entry])
        return entry

    def _search_for(self, repository: str) -> Search:
        """An export may mix repositories, and a record with no address may be of any."""
        if not repository:
            return Search(list(self._postings.values()))
        return Search([self._postings[name] for name in (repository, "") if name in self._postings])

    def _related(self, search: Search, entry: Entry, report: Report, highest: int) -> tuple[RelatedThread, ...]:
        query = Query(
            problem=entry.problem,
            repository=entry.repository,
            number=entry.number,
            author=entry.author,
            created_at=entry.created_at,
            as_of=entry.created_at,
            is_request=report.category == "other",
        )
        related = search.find(query, highest)
        likely = [thread for thread in related[:2] if thread.likelihood >= SURE_IF_SAVED]
        fetched = [self._fetch_comments(thread.repository, thread.number) for thread in likely]
        return search.find(query, highest) if any(fetched) else related

    def _fetch_comments(self, repository: str, number: int) -> bool:
        """GitHub's list of issues has no comments. They cost a request each, so only those that matter are read."""
        [entry] = self._postings[repository.lower()].entries([number])
        if entry.comments is not None:
            return False
        comments = self._source.comments(number)
        if comments is None:
            return False
        issue, report = self._spool.get(self._positions[repository, number])
        assert issue.thread
        thread = issue.thread.model_copy(update={"comments": comments})
        self._put(thread, self._spool.put((replace(issue, thread=thread), report)))
        return True


def _highest_number_by_time(entries: Iterable[Entry]) -> dict[datetime | None, int]:
    """The highest number in use when each thread was opened. It is not always its own: a moved issue keeps its date."""
    opened = sorted((entry.created_at, entry.number) for entry in entries if entry.created_at)
    highest = accumulate((number for _, number in opened), max)
    return dict(zip((time for time, _ in opened), highest, strict=True))
