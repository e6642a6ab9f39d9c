"""How `needs-info` and `needs-human` follow the conversation."""

from datetime import timedelta

import pytest

from tests.triage.reports import (
    ASK,
    CLIP,
    FAMILY,
    KNOWN,
    NEEDS_HUMAN,
    NEEDS_INFO,
    NO_TEXT,
    RULE,
    STRANGE,
    UNKNOWN,
    fenced,
    said,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("supply", "outcome"), [("comment", "ask"), ("edit", "withdrawn")])
def test_an_unknown_error_ends_the_waiting(repo, update, supply, outcome):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    getattr(issue, supply)(STRANGE)
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", outcome)], [])


def test_an_unknown_log_under_a_command_ends_the_waiting(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    issue.comment(f"/diagnose\n{UNKNOWN[1]}")
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", "ask"), ("command", "unknown")], [])


def test_a_reply_to_a_deleted_question_ends_the_waiting(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    issue.answers[0].delete()
    update(issue)
    assert issue.labels == [NEEDS_INFO]
    issue.comment(fenced(CLIP), age=timedelta(seconds=-5))
    update(issue)
    assert (issue.answers, issue.labels) == ([], [])


@pytest.mark.parametrize(
    ("author", "text", "stays"),
    [
        ("reporter", "I will paste it tomorrow", True),
        ("passer-by", "Perhaps your disk is full", True),
        ("reporter", "没有任何报错，直接就退出了", False),
        ("reporter", "Never mind, I fixed it myself", False),
        ("maintainer", "I can reproduce this", False),
    ],
)
def test_needs_info_stays_until_the_question_is_settled(asked, update, author, text, stays):
    asked.comment(text, author)
    update(asked)
    assert (said(asked), asked.labels) == ([ASK], [NEEDS_INFO] * stays)


def test_a_maintainer_who_has_the_bot_ask_has_not_taken_over(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    issue.comment("We need the log.\n/diagnose", "maintainer")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", "ask")], [NEEDS_INFO])


@pytest.mark.parametrize("complaint", ["It did not help", "还是不行", "/diagnose wrong"])
def test_an_answer_that_did_not_help_calls_a_maintainer_and_draws_no_further_guess(answered, update, complaint):
    answered.comment(complaint)
    answered.edit(body=CLIP)
    (answer,) = update(answered).answers
    assert (said(answered), answered.labels) == ([("issue", RULE)], [FAMILY, NEEDS_HUMAN])
    assert (answer.rule, answer.verdicts, answer.withdrawn) == (RULE, {"reporter": "not_helped"}, False)


@pytest.mark.parametrize("case", ["open", "closed", "private member", "switched off"])
def test_needs_human_goes_when_a_maintainer_replies(repo, answered, update, case):
    answered.comment("still fails")
    answered.comment("Try another card", "passer-by")
    update(answered)
    assert NEEDS_HUMAN in answered.labels
    if case == "private member":
        repo.private_members.add("maintainer")
    if case == "switched off":
        answered.comment("/diagnose off")
    answered.comment("This is fixed on develop", "maintainer")
    if case == "closed":
        answered.close()
    update(answered)
    assert answered.labels == [FAMILY]


def test_needs_human_goes_when_the_reporter_gets_past_it(answered, update):
    answered.comment("still fails")
    update(answered)
    answered.comment("Sorry, a typo of mine. That worked!")
    (answer,) = update(answered).answers
    assert (answered.labels, answer.verdicts) == ([FAMILY], {"reporter": "helped"})


def test_a_needs_human_that_a_person_removed_stays_off(answered, update):
    answered.comment("still fails")
    update(answered)
    answered.unlabel(NEEDS_HUMAN)
    update(answered)
    assert answered.labels == [FAMILY]


def test_needs_human_goes_when_a_maintainer_replies_on_their_own_issue(repo, update):
    issue = repo.open_issue(*KNOWN, author="maintainer")
    for text, labels in [("/diagnose", [FAMILY]), ("/diagnose wrong", [NEEDS_HUMAN]), ("It is the driver.", [])]:
        issue.comment(text, "maintainer")
        update(issue)
        assert issue.labels == labels
