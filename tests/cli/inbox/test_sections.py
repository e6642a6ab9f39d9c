"""Possible bugs, duplicates, waits and what is unanswered, today and on an earlier day."""

import pytest

from tests.cli.inbox.records import SEALED, ago, answered, date_of, every_section, opened, said, trace, wave

pytestmark = pytest.mark.slow

QUESTION = {"title": "How can I keep the spaces between words in Arabic receipts?"}
ASKING = "How can I keep the spaces between the words when I read Arabic receipts? They all run together."
REPLY = said(20, "maintainer", "Which version is it?")


def test_an_open_issue_that_looks_like_the_repositorys_fault(inbox):
    bug = every_section()[-1]
    [item] = inbox([bug, bug | {"number": 7, "state": "CLOSED"}, *wave()], "possible-bug")
    assert (item["issues"], "never set" in item["why"]) == ([6], True)


def test_open_issues_with_one_error_or_one_question_are_duplicates(numbers):
    questions = [opened(number, 9, ASKING, **QUESTION) for number in (4, 5)]
    others = [opened(6, 8, trace(SEALED), closed=7), opened(7, 7, trace("KeyError: 'atlas_rows'"))]
    assert sorted(numbers([*wave(), *questions, *others], "duplicates")) == [[1, 2, 3], [4, 5]]


def test_a_series_of_tasks_is_no_duplicate_unless_one_was_filed_twice(numbers):
    task = "Feature request: please add a video annotation tool with keyframe export. It would be nice to have."
    titles = [f"[Hackathon] Task {step}: add a video annotation tool with keyframe export" for step in (64, 81)]
    assert numbers([opened(number, 9, task, title=title) for number, title in enumerate(titles, 1)], "duplicates") == []
    assert numbers([opened(number, 9, task, title=titles[0]) for number in (1, 2)], "duplicates") == [[1, 2]]


def test_a_bare_error_makes_no_duplicates(numbers):
    assert numbers(wave("IndexError: list index out of range"), "duplicates") == []


@pytest.mark.parametrize(("body", "title"), [(trace(SEALED), {}), (ASKING, QUESTION)])
def test_an_answered_thread_settles_an_open_issue(inbox, body, title):
    records = [answered(1, body, **title), opened(2, 9, body, **title)]
    [item] = inbox(records, "duplicates")
    assert (item["issues"], item["fix_url"]) == ([2, 1], records[0]["comments"][0]["url"])
    assert inbox(records, "unanswered") == []


@pytest.mark.parametrize(
    ("comments", "side", "since"),
    [
        ([], "maintainer", 30),
        ([REPLY], "reporter", 20),
        ([REPLY, said(10, "user1", "It is 3.0.0.")], "maintainer", 10),
        ([REPLY, said(10, "user1", "![log](https://example.invalid/a.png)")], "maintainer", 10),
        ([REPLY, said(10, "user1", "It is 3.0.0."), said(5, "user1", "And on Windows.")], "maintainer", 10),
        ([REPLY, said(10, "user1", "It is 3.0.0, same error on Windows.")], "maintainer", 10),
        ([REPLY, said(10, "user1", "+1")], "reporter", 20),
        ([REPLY, said(10, "li", "+1"), said(9, "wu", "同问"), said(8, "mei", "👍")], "reporter", 20),
        ([REPLY, said(10, "user1", "这是来自QQ邮箱的假期自动回复邮件。")], "reporter", 20),
        ([REPLY, said(10, "stale[bot]", "This will be closed soon.")], "reporter", 20),
        ([REPLY, said(10, "stale", "This will be closed soon.")], "reporter", 20),
        ([said(20, "maintainer", "/diagnose wrong")], "maintainer", 30),
        ([said(20, "maintainer", "/diagnose 不对\r\n"), said(10, "maintainer", "/diagnose")], "maintainer", 30),
        ([REPLY, said(10, "user1", "/diagnose")], "reporter", 20),
        ([said(20, "maintainer", "/diagnose gpu-out-of-memory")], "reporter", 20),
        ([said(20, "maintainer", "/diagnose wrong\nWhich version is it?")], "reporter", 20),
        ([said(20, "maintainer", "Check the path.\n<!-- paddle-triage:v1 -->")], "maintainer", 30),
        ([said(25, "user1", "More facts."), said(20, "maintainer", "Any update?")], "reporter", 20),
    ],
)
def test_who_waits_and_since_when(inbox, comments, side, since):
    [item] = inbox([opened(1, 30, comments=comments)])
    assert (item["section"], item["since"]) == (f"waiting-on-{side}", date_of(since))


def test_each_open_issue_waits_once_and_the_longest_wait_is_first(numbers):
    answered_back = opened(1, 90, comments=[REPLY, said(3, "user1", "It is 3.0.0.")])
    records = [answered_back, opened(2, 40), opened(3, 50), opened(4, 60, closed=1), opened(5, 25, comments=[REPLY])]
    assert numbers(records, "waiting-on-maintainer") == [[3], [2], [1]]
    assert numbers(records, "waiting-on-reporter") == [[5]]


def test_the_commonest_of_what_nothing_covers_comes_with_the_way_to_teach_it(inbox):
    known = wave("ModuleNotFoundError: No module named 'paddle.fluid'", 10, (9, 8, 7, 6))
    questions = [opened(number, 9, ASKING, **QUESTION) for number in (4, 5)]
    error, question = inbox([*wave(), *questions, *known], "unanswered")
    assert (error["issues"], error["error"], question["issues"]) == ([1, 2, 3], SEALED, [4, 5])
    assert "paddle-triage rules new" in error["why"]
    assert error["why"].endswith("issues.json --issue 3")
    assert "/diagnose save" in question["why"]


def as_it_was(record, days):
    moment = ago(days - 0.4)
    record = record | {"comments": [comment for comment in record["comments"] if comment["createdAt"] < moment]}
    return record | {"state": "OPEN", "closedAt": None} if (record["closedAt"] or "") > moment else record


@pytest.mark.parametrize("days", [95, 90, 89, 45, 20, 10])
def test_an_earlier_day_knows_no_later_issue_comment_or_closing(inbox, days):
    records = [*every_section(), opened(7, 96, trace("KeyError: 'glyph_atlas_rows'"))]
    then = [as_it_was(record, days) for record in records if record["createdAt"] <= ago(days)]
    assert inbox(records, days=days) == inbox(then, days=days) != []
