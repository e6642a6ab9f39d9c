"""Problems that several people reported lately, and that were rare before."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from bot.history.inbox.facts import ThreadFacts
from bot.history.inbox.items import CloseReader, Group, Item, day_of, grouped, merged, people_in

_DAY = 86400
_WINDOW = 60 * _DAY
_BEFORE = 365 * _DAY
_FEWEST_PEOPLE = 3
_MOST_ITEMS = 5
_MOST_READ = 5


def rising(threads: Sequence[ThreadFacts], now: float, reader: CloseReader) -> list[Item]:
    """The one with the most people comes first."""
    start = now - _WINDOW
    failures = [thread for thread in threads if thread.error and thread.opened_at]
    recent = [thread for thread in failures if start <= (thread.opened_at or 0)]
    earlier = [thread for thread in failures if start - _BEFORE <= (thread.opened_at or 0) < start]
    # An error was rare if the whole year before had fewer people with it than these two months.
    groups = [new for new, before in _waves(recent, earlier, attrgetter("error_key")) if before < people_in(new)]
    # A function that was failing before may be where all kinds of faults end up.
    groups += [new for new, before in _waves(recent, earlier, attrgetter("place_key")) if before <= 1]
    largest = sorted(merged(groups), key=lambda group: (-people_in(group), -group[-1].number))
    return [_item(group, reader) for group in largest[:_MOST_ITEMS]]


def _waves(
    recent: Sequence[ThreadFacts], earlier: Sequence[ThreadFacts], key: Callable[[ThreadFacts], str | None]
) -> Iterator[tuple[list[ThreadFacts], int]]:
    """The recent reports that share a key and are by enough people, and how many people had that key earlier."""
    before = grouped(earlier, key)
    for name, group in grouped(recent, key).items():
        if people_in(group) >= _FEWEST_PEOPLE:
            yield group, people_in(before.get(name, ()))


def _item(group: Group, reader: CloseReader) -> Item:
    errors = max(grouped(group, lambda thread: thread.error_key or thread.error).values(), key=len)
    places = Counter(thread.place for thread in group if thread.place)
    return Item(
        "rising",
        group,
        reason="same-error" if len(errors) == len(group) else "same-fault",
        error=errors[0].error,
        since=day_of(min(thread.opened_at or 0 for thread in group)),
        place=_of_most(places, fewest=1),
        versions=tuple(_shared_versions(group, reader)),
        keys=tuple(sorted({key for thread in group for key in (thread.error_key, thread.place_key) if key})),
    )


def _shared_versions(group: Group, reader: CloseReader) -> Iterator[tuple[str, str]]:
    """A version that most of the newest reports name, or else their series, such as 2.5."""
    named: dict[str, list[str]] = {"Paddle": []}
    for report in filter(None, (reader.report(thread.number) for thread in group[-_MOST_READ:])):
        environment = report.environment
        if environment.paddle_version:
            named["Paddle"].append(environment.paddle_version)
        if environment.suite and environment.suite_version:
            named.setdefault(environment.suite, []).append(environment.suite_version)
    for name, versions in named.items():
        series = Counter(".".join(version.split(".")[:2]) for version in versions)
        if shared := _of_most(Counter(versions), fewest=2) or _of_most(series, fewest=2):
            yield name, shared


def _of_most(counts: Counter[str], fewest: int) -> str | None:
    """The value that more than half have, if they are enough."""
    return next((value for value, count in counts.items() if count >= fewest and 2 * count > counts.total()), None)
