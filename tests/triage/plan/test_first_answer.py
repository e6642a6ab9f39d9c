"""When the bot speaks unasked on a new issue, and when it stays silent."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.triage.reports import (
    ANSWER,
    CLIP,
    EVALUATOR,
    FAMILY,
    KNOWN,
    NO_TEXT,
    QUESTION,
    RULE,
    UNKNOWN,
    said,
)


@pytest.mark.parametrize("kind", ["app", "token", "actions"])
def test_a_known_error_is_answered_and_then_labelled(github, repo, start, update, kind):
    triage = start(kind)
    issue = repo.open_issue(*KNOWN)
    result = update(issue, triage)
    assert said(issue) == [ANSWER]
    assert issue.labels == [FAMILY]
    assert result.families == ("tensor-not-initialized",)
    assert [write.path.rpartition("/")[2] for write in github.writes] == ["comments", "labels", "labels"]
    assert repo.labels[FAMILY].color != "ededed"
    assert repo.labels[FAMILY].description
    assert issue.state == "open"
    assert "@" not in issue.answers[0].body


def test_a_new_issue_costs_five_requests_and_an_idle_edit_no_write(github, repo, start, since):
    triage = start()
    triage.update(repo.open_issue(*KNOWN).ref, since)
    issue = repo.open_issue(*KNOWN)
    github.requests.clear()
    triage.update(issue.ref, since)
    assert len(github.requests) == 5
    issue.edit(body=EVALUATOR + "\n谢谢")
    assert triage.update(issue.ref, since).writes == ()


@pytest.mark.parametrize(
    ("report", "how", "reason"),
    [
        (UNKNOWN, {}, "no known error"),
        (QUESTION, {}, "not a failure"),
        (("Hello", None), {"author": None}, "not a failure"),
        (KNOWN, {"pull_request": True}, "a pull request"),
        (KNOWN, {"author": "other[bot]"}, "opened by a bot"),
        (KNOWN, {"age": timedelta(days=3, minutes=1)}, "over 3 days old"),
    ],
)
def test_silence(github, repo, update, report, how, reason):
    assert update(repo.open_issue(*report, **how)).summary == f"nothing to do: {reason}"
    assert github.writes == []


@pytest.mark.parametrize("deed", ["close", "lock"])
def test_closed_and_locked_issues_are_left_alone(github, repo, update, deed):
    issue = repo.open_issue(*KNOWN)
    getattr(issue, deed)()
    update(issue)
    assert github.writes == []


def test_an_issue_older_than_our_service_is_left_alone_unless_triage_since_covers_it(repo, start, update):
    issue = repo.open_issue(*KNOWN, age=timedelta(hours=1))
    update(issue, since=None)
    update(issue, since=datetime.now(UTC))
    assert said(issue) == []
    update(issue, start(TRIAGE_SINCE="2020-01-01"), since=None)
    assert said(issue) == [ANSWER]


def test_comments_fill_gaps_but_never_replace_the_error(repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment(CLIP)
    update(issue)
    assert said(issue) == [ANSWER]


@pytest.mark.parametrize(
    ("author", "text", "speaks"),
    [
        ("passer-by", "Reset the evaluator first", False),
        (None, "Try 3.0", False),
        ("passer-by", "Same here", True),
        ("paddle-bot[bot]", "Hi", True),
        ("x", "/diagnose", True),
    ],
)
def test_another_persons_reply_silences_it(repo, update, author, text, speaks):
    issue = repo.open_issue(*KNOWN)
    issue.comment(text, author)
    update(issue)
    assert said(issue) == ([ANSWER] if speaks else [])


@pytest.mark.parametrize("case", ["closed", "replied", "question", "text"])
def test_no_picture_is_fetched_where_it_could_change_nothing(github, repo, update, case):
    title, body = {"question": QUESTION, "text": KNOWN}.get(case, NO_TEXT)
    issue = repo.open_issue(title, f"{body}\n\n![log]({github.attach(b'')})")
    if case == "closed":
        issue.close()
    if case == "replied":
        issue.comment("Try another card", "passer-by")
    update(issue)
    assert not any("attachments" in request.path for request in github.requests)


def test_a_maintainers_own_issue_is_answered_only_on_command(repo, update):
    issue = repo.open_issue(*KNOWN, author="maintainer")
    assert update(issue).summary == "nothing to do: opened by a maintainer"
    issue.comment("/diagnose", "maintainer")
    update(issue)
    assert said(issue) == [("command", RULE)]
