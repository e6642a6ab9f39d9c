"""From the facts of a repository's threads to the items of its inbox. It reads and writes nothing itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bot.history.inbox.facts import ThreadFacts
from bot.history.inbox.items import CloseReader, Group, Item, day_of, grouped, people_in
from bot.history.inbox.pairs import duplicates
from bot.history.inbox.rising import rising

_MOST_UNANSWERED = 10
_MOST_READ = 25


def inbox_of(threads: Sequence[ThreadFacts], now: float, reader: CloseReader) -> list[Item]:
    """In the order of SECTIONS. `threads` are by number, and as they stood at `now`."""
    open_issues = [thread for thread in threads if thread.is_open_issue]
    alike = duplicates(threads, reader)
    return [
        *rising(threads, now, reader),
        *(Item("possible-bug", (issue,), issue.bug_sign) for issue in reversed(open_issues) if issue.bug_sign),
        *alike,
        *_waiting(open_issues),
        *islice(_unanswered(threads, alike, reader), _MOST_UNANSWERED),
    ]


def _waiting(issues: Iterable[ThreadFacts]) -> list[Item]:
    """A wait starts when the word passes, so a reminder does not send an issue to the back."""
    on_maintainer, on_reporter = [], []
    for issue in sorted(issues, key=lambda issue: _waits_since(issue) or float("inf")):
        since = day_of(_waits_since(issue))
        if not issue.turns:
            reason = "no-comments" if issue.turns is None else "no-reply"
            on_maintainer.append(Item("waiting-on-maintainer", (issue,), reason, since=since))
        elif len(issue.turns) % 2:
            on_reporter.append(Item("waiting-on-reporter", (issue,), "maintainer-spoke", since=since))
        else:
            on_maintainer.append(Item("waiting-on-maintainer", (issue,), "reporter-spoke", since=since))
    return on_maintainer + on_reporter


def _waits_since(issue: ThreadFacts) -> float | None:
    return issue.turns[-1] if issue.turns else issue.opened_at


def _unanswered(threads: Sequence[ThreadFacts], alike: Sequence[Item], reader: CloseReader) -> Iterator[Item]:
    """The commonest first. Rules are asked now, and not when a thread is stored, since a team adds its own."""
    for group in _uncovered(threads, alike)[:_MOST_READ]:
        report = reader.report(group[-1].number)
        if report is None or reader.has_rule(report):
            continue
        if group[-1].error:
            yield Item("unanswered", group, "teach-error", group[-1].error)
        elif report.category != "other":
            yield Item("unanswered", group, "teach-question")


def _uncovered(threads: Sequence[ThreadFacts], alike: Sequence[Item]) -> list[Group]:
    """Each error and each repeated question that is still open somewhere, and has a fix nowhere."""
    settled = {number for item in alike if item.fix for number in item.issues}

    def is_uncovered(group: Sequence[ThreadFacts]) -> bool:
        has_answer = any(thread.fixed_at is not None or thread.number in settled for thread in group)
        return not has_answer and any(thread.is_open_issue for thread in group)

    # A closed thread whose comments are unknown may well hold the answer.
    known = (thread for thread in threads if thread.is_open or thread.turns is not None or thread.fixed_at is not None)
    errors = grouped(known, lambda thread: thread.error_key or thread.error).values()
    questions = [item.threads for item in alike if not any(thread.error for thread in item.threads)]
    groups = [tuple(group) for group in (*errors, *questions) if is_uncovered(group)]
    return sorted(groups, key=lambda group: (-people_in(group), -group[-1].number))
