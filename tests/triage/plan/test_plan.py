"""`plan()` as a table: a thread goes in, and the writes come out. No HTTP."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from bot.github import models
from bot.report.reader import read_report
from bot.report.replies import stances_of
from bot.triage.commands import read_command
from bot.triage.markers import Marker, sign
from bot.triage.plan import plan
from bot.triage.repository.policy import Policy
from bot.triage.thread.model import AuthorizedCommand, BotComment, HumanComment, LabelEvent, Thread
from tests.triage.reports import (
    EVALUATOR,
    FAMILY,
    KNOWN,
    NEEDS_HUMAN,
    NEEDS_INFO,
    NO_TEXT,
    QUESTION,
    RULE,
    STRANGE,
    UNKNOWN,
    fenced,
)

NOW = datetime(2026, 1, 10, tzinfo=UTC)


class Story:
    """Builds a thread, a minute a step. Comments are numbered from 1."""

    def __init__(self, report, mode="reply", broken=None, days_old=1, state="open"):
        self.mode, self.broken, self.time = mode, broken, NOW - timedelta(days=days_old)
        self.issue = {"title": report[0], "body": report[1], "state": state, "created_at": self.time}
        self.labels, self.events, self.ours, self.theirs, self.commands, self.texts = [], [], [], [], [], {}

    def _next_id(self):
        self.time += timedelta(minutes=1)
        return len(self.ours) + len(self.theirs) + 1

    def bot(self, outcome, occasion="issue", **keys):
        marker = Marker(occasion=occasion, outcome=outcome, **keys)
        self.ours.append(
            BotComment(id=self._next_id(), created_at=self.time, marker=marker, body=sign("Earlier text", marker))
        )
        return self

    def asked(self):
        return self.bot("ask", asked=True).label(NEEDS_INFO)

    def answered(self):
        return self.bot("answer", rule=RULE).label(FAMILY)

    def says(self, text, author="reporter", handled=False):
        number, parsed = self._next_id(), read_command(text)
        times = {"created_at": self.time, "updated_at": self.time}
        said = {"command": parsed, "stances": stances_of(text)}
        self.theirs.append(HumanComment(id=number, author=author, by_reporter=author == "reporter", **said, **times))
        if parsed:
            rank = {"by_maintainer": author == "maintainer", "handled": handled}
            self.commands.append(AuthorizedCommand(id=number, author=author, parsed=parsed, at=self.time, **rank))
        elif author == "reporter":
            self.texts[number] = text
        return self

    def label(self, name, added=True, by_us=True):
        label_id = name.removeprefix("triage/")
        self.events.append(LabelEvent(name=name, label_id=label_id, added=added, by_us=by_us, at=self.time))
        self.labels = [label for label in self.labels if label != name] + [name] * added
        return self

    def thread(self):
        return Thread(
            issue=models.Issue(number=1, user={"login": "reporter"}, labels=self.labels, **self.issue),
            bot_comments=self.ours,
            human_comments=self.theirs,
            commands=self.commands,
            reporter_texts=self.texts,
            label_events=self.events,
            maintainers={"maintainer"},
        )


CASES = {
    "a known error": (Story(KNOWN), f"comment (issue: {RULE}), add {FAMILY}"),
    "no error text": (Story(NO_TEXT), f"comment (issue: ask), add {NEEDS_INFO}"),
    "an unknown error": (Story(UNKNOWN), "no known error"),
    "a question": (Story(QUESTION), "not a failure"),
    "closed": (Story(KNOWN, state="closed"), "closed"),
    "too old": (Story(KNOWN, days_old=4), "over 3 days old"),
    "labels only": (Story(KNOWN, "labels"), f"add {FAMILY}"),
    "commands only": (Story(KNOWN, "command"), "commands only"),
    "a maintainer came first": (Story(KNOWN).says("Try 3.0", "maintainer"), "another person has replied"),
    "a label that a person removed": (Story(KNOWN).label(FAMILY, False, False), f"comment (issue: {RULE})"),
    "a deleted answer": (Story(KNOWN).label(FAMILY), "our answer was deleted"),
    "a newer marker": (Story(KNOWN).bot("answer", version=3), "a newer release has answered"),
    "a duplicate": (Story(KNOWN, state="closed").answered().bot("answer"), "delete duplicate 2"),
    "an outdated answer": (Story(KNOWN).answered(), f"edit comment 1 ({RULE})"),
    "an answer that no longer holds": (Story(QUESTION).answered(), f"edit comment 1 (withdrawn), remove {FAMILY}"),
    "a known error arrives": (
        Story(NO_TEXT).asked().says(EVALUATOR),
        f"comment (follow-up: {RULE}), add {FAMILY}, remove {NEEDS_INFO}",
    ),
    "an unknown error arrives": (Story(NO_TEXT).asked().says(STRANGE), f"remove {NEEDS_INFO}"),
    "it arrives after a maintainer": (
        Story(NO_TEXT).asked().says("Which version?", "maintainer").says(EVALUATOR),
        f"remove {NEEDS_INFO}",
    ),
    "a deleted follow-up": (Story(NO_TEXT).asked().says(EVALUATOR).label(FAMILY), f"remove {NEEDS_INFO}"),
    "a command": (Story(KNOWN).says("/diagnose"), f"comment (command-1: {RULE}), add {FAMILY}, react to 1"),
    "two commands": (
        Story(UNKNOWN).says("/diagnose zh").says("/diagnose en"),
        "comment (command-2: unknown), react to 2, react to 1",
    ),
    "a command with a log, then another": (
        Story(UNKNOWN).says(f"/diagnose\n{fenced(EVALUATOR)}", "maintainer").says("/diagnose"),
        f"comment (command-1: {RULE}), react to 1, comment (command-2: unknown), react to 2",
    ),
    "off": (Story(NO_TEXT).asked().says("/diagnose off"), f"comment (command-2: off), remove {NEEDS_INFO}, react to 2"),
    "help while off": (
        Story(KNOWN).says("/diagnose off", handled=True).says("/diagnose help"),
        "comment (command-2: usage), react to 2",
    ),
    "wrong": (
        Story(KNOWN).answered().says("/diagnose wrong", "maintainer"),
        f"add {NEEDS_HUMAN}, edit comment 1 (withdrawn), remove {FAMILY}, react to 2",
    ),
    "a rule's id": (
        Story(QUESTION).says(f"/diagnose {RULE}", "maintainer"),
        f"comment (command-1: {RULE}), add {FAMILY}, react to 1",
    ),
    "a maintainer has the bot ask again": (
        Story(NO_TEXT).asked().says("We do need it", "maintainer").says("/diagnose zh", "maintainer"),
        "comment (command-3: ask), react to 3",
    ),
    "it did not help": (Story(KNOWN).answered().says("It did not help"), f"add {NEEDS_HUMAN}"),
    "the reporter against a maintainer's off": (
        Story(KNOWN).says("/diagnose off", "maintainer", handled=True).says("/diagnose"),
        "switched off",
    ),
    "a broken config": (
        Story(KNOWN, broken="is not TOML").says("/diagnose"),
        "comment (command-1: broken_config), react to 1",
    ),
}


def plan_for(story, catalog):
    thread = story.thread()

    def read(comments, log, options, *, pictures):
        return read_report(thread.issue.title, thread.issue.body, comments, log=log)

    diagnoser = SimpleNamespace(read=read, find_related=lambda report: (), muted_rules=frozenset, has_model=False)
    return plan(thread, Policy(catalog, story.mode, broken=story.broken), diagnoser, NOW - timedelta(days=30), NOW)


@pytest.mark.parametrize(("story", "expected"), CASES.values(), ids=CASES)
def test_plan(catalog, story, expected):
    planned = plan_for(story, catalog)
    assert (", ".join(map(str, planned.writes)) or planned.reason) == expected
