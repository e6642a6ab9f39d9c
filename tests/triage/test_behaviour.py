"""What the bot does unasked: answers, follow-ups, edits and labels."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.triage.markers import Marker, digest, sign
from tests.triage.reports import (
    CLIP,
    CONFIG,
    EVALUATOR,
    FAMILY,
    KNOWN,
    NEEDS_INFO,
    NO_TEXT,
    QUESTION,
    STRANGE,
    UNKNOWN,
    fenced,
    said,
)

ANSWER = ("issue", "evaluator-not-reset")
ASK = ("issue", "ask")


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


def test_an_existing_label_keeps_its_look_and_case(repo, update):
    repo.create_label(FAMILY.upper(), "123456")
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert issue.labels == [FAMILY.upper()]
    assert repo.labels[FAMILY].color == "123456"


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


@pytest.mark.parametrize("supply", ["comment", "edit"])
def test_the_first_diagnosis_after_asking_is_a_new_comment(repo, update, supply):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    getattr(issue, supply)(EVALUATOR)
    update(issue)
    assert (said(issue), issue.labels) == ([ASK, ("follow-up", ANSWER[1])], [FAMILY])
    issue.edit(body=CLIP)
    update(issue)
    assert len(issue.answers) == 2
    assert said(issue)[1][1] != ANSWER[1]


@pytest.mark.parametrize(("supply", "outcome"), [("comment", "ask"), ("edit", "withdrawn")])
def test_an_unknown_error_ends_the_waiting(repo, update, supply, outcome):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    getattr(issue, supply)(STRANGE)
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", outcome)], [])


def test_comments_fill_gaps_but_never_replace_the_error(repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment(CLIP)
    update(issue)
    assert said(issue) == [ANSWER]


@pytest.mark.parametrize("report", [QUESTION, NO_TEXT, UNKNOWN])
def test_an_edit_withdraws_an_answer_that_no_longer_holds_and_another_restores_it(repo, update, report):
    issue = repo.open_issue(*KNOWN, age=timedelta(days=2))
    update(issue)
    issue.created_at -= timedelta(days=30)
    issue.edit(title=report[0], body=report[1])
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", "withdrawn")], [])
    issue.edit(title=KNOWN[0], body=KNOWN[1])
    update(issue)
    assert (said(issue), issue.labels) == ([ANSWER], [FAMILY])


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


def test_no_follow_up_once_another_person_has_replied(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    issue.comment("Which version?", "maintainer")
    issue.comment(EVALUATOR)
    update(issue)
    assert (said(issue), issue.labels) == ([ASK], [])


def test_a_copied_marker_is_not_our_comment(repo, update):
    first, issue = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN)
    update(first)
    copy = issue.comment("看这个\n" + first.answers[0].body.splitlines()[-1])
    update(issue)
    assert said(issue) == [ANSWER]
    assert copy in issue.comments


def test_a_label_that_a_person_removed_stays_off(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    issue.unlabel(FAMILY)
    issue.edit(body=CLIP)
    update(issue)
    assert FAMILY not in issue.labels


def test_it_removes_only_labels_that_it_was_the_last_to_add(repo, start, update):
    triage = start("actions")
    issue = repo.open_issue(*KNOWN)
    issue.label("triage/accepted", by="github-actions[bot]")
    update(issue, triage)
    issue.unlabel(FAMILY)
    issue.label(FAMILY)
    issue.edit(title=QUESTION[0], body=QUESTION[1])
    update(issue, triage)
    assert (said(issue), issue.labels) == ([("issue", "withdrawn")], ["triage/accepted", FAMILY])


def test_a_deleted_answer_stays_deleted(repo, start, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    issue.answers[0].delete()
    issue.edit(body=CLIP)
    assert update(issue, start()).summary == "nothing to do: our answer was deleted"


def test_a_deleted_follow_up_stays_deleted(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    issue.comment(EVALUATOR)
    update(issue)
    issue.answers[1].delete()
    update(issue)
    assert said(issue) == [ASK]


def test_a_maintainers_correction_of_our_comment_stays(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    corrected = issue.answers[0].body + "\n\nSkip step 1."
    issue.answers[0].edit(corrected, by="maintainer")
    issue.edit(body=CLIP)
    update(issue)
    assert [answer.body for answer in issue.answers] == [corrected]


def test_an_answer_from_a_newer_release_is_left_alone(github, repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment("Later\n\n<!-- paddle-triage:v3 occasion=issue new=key -->", github.bot_logins[0])
    assert update(issue).writes == ()


def test_our_comment_is_found_on_a_later_page(github, repo, start, update):
    github.largest_page = 2
    issue = repo.open_issue(*KNOWN)
    for _ in range(5):
        issue.comment("还没解决")
    update(issue)
    assert update(issue, start()).summary == "nothing to do: up to date"


def test_the_end_of_a_very_long_thread_is_read(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    for _ in range(40):
        issue.comment(fenced(("step 1 loss 0.5 " * 40 + "\n") * 100))
    issue.comment(EVALUATOR)
    update(issue)
    assert said(issue) == [ANSWER]


def test_an_answer_from_a_screenshot_outlasts_a_failed_reading_but_not_the_picture(github, repo, update):
    address = f"{github.url}/user-attachments/assets/unreadable"
    issue = repo.open_issue(NO_TEXT[0], f"{NO_TEXT[1]}\n\n![log]({address})")
    marker = Marker(occasion="issue", outcome="answer", rule=ANSWER[1], pictures=digest(address))
    issue.comment(sign("Read from a screenshot", marker), github.bot_logins[0])
    repo.files[CONFIG] = "screenshots = false"
    assert update(issue).writes == ()
    issue.edit(body=NO_TEXT[1])
    update(issue)
    assert said(issue) == [("issue", "withdrawn")]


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
