"""An item of the inbox, and what the sections that make items share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple, Protocol, get_args

from bot.diagnosis.related import Fix, RelatedThread
from bot.history.inbox.facts import ThreadFacts
from bot.report.model import Report

Section = Literal["rising", "possible-bug", "duplicates", "waiting-on-maintainer", "waiting-on-reporter", "unanswered"]
SECTIONS: tuple[Section, ...] = get_args(Section)
# Oldest first.
Group = tuple[ThreadFacts, ...]


class Item(NamedTuple):
    """Some threads, and why a maintainer should look at them."""

    section: Section
    threads: Group
    # The key of the sentence in `inbox.toml` that says why.
    reason: str
    error: str | None = None
    # The first report of a rising problem, or the start of a wait.
    since: date | None = None
    place: str | None = None
    # What the reports share, by the name of Paddle or of the suite.
    versions: tuple[tuple[str, str], ...] = ()
    # The answered thread that probably settles these, and its answer.
    settled_by: ThreadFacts | None = None
    fix: Fix | None = None
    # A rising problem keeps some of these while its threads come and go.
    keys: tuple[str, ...] = ()

    @property
    def issues(self) -> list[int]:
        numbers = [thread.number for thread in self.threads]
        return [*numbers, self.settled_by.number] if self.settled_by else numbers

    @property
    def subject(self) -> str:
        """A reporter's text."""
        return self.error or self.threads[0].title


class CloseReader(Protocol):
    """What takes more than a thread's facts to tell. The inbox asks it of a bounded number of threads."""

    def report(self, number: int) -> Report | None:
        """None if the thread is gone."""

    def has_rule(self, report: Report) -> bool: ...

    def judge(self, pairs: Sequence[tuple[int, int]]) -> Sequence[RelatedThread | None]:
        """For each pair, how its second thread matches the first."""


def grouped(threads: Iterable[ThreadFacts], key: Callable[[ThreadFacts], str | None]) -> dict[str, list[ThreadFacts]]:
    """Those that have a key, by it."""
    groups = defaultdict(list)
    for thread in threads:
        if found := key(thread):
            groups[found].append(thread)
    return groups


def merged(groups: Iterable[Iterable[ThreadFacts]]) -> list[Group]:
    """Groups that share a thread become one, in the place of the first."""
    result: list[dict[int, ThreadFacts]] = []
    for group in groups:
        threads = {thread.number: thread for thread in group}
        result.append(threads)
        first, *others = (known for known in result if not known.keys().isdisjoint(threads.keys()))
        for other in others:
            first.update(other)
            other.clear()
    return [tuple(sorted(threads.values())) for threads in result if threads]


def people_in(threads: Iterable[ThreadFacts]) -> int:
    """A report with no author counts as one more person."""
    return len({thread.author or thread.number for thread in threads})


def day_of(seconds: float | None) -> date | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).date()
