"""How our comments follow a changing issue: edits, withdrawals and follow-ups."""

from datetime import timedelta

import pytest

from bot.triage.markers import Marker, digest, sign
from tests.triage.reports import (
    ANSWER,
    ASK,
    CLIP,
    CONFIG,
    EVALUATOR,
    FAMILY,
    KNOWN,
    NEEDS_INFO,
    NO_TEXT,
    QUESTION,
    UNKNOWN,
    said,
)

pytestmark = pytest.mark.slow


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


@pytest.mark.parametrize("words", ["我也遇到了 +1", "我用的是 Windows，启动就闪退"])
def test_what_a_bystander_says_before_the_error_comes_cancels_no_follow_up(asked, update, words):
    for text, author in [(words, "passer-by"), ("好的，我明天贴", "reporter")]:
        asked.comment(text, author)
        update(asked)
    assert asked.labels == [NEEDS_INFO]
    asked.comment("```\nNo module named 'paddle.fluid'\n```")
    answers = update(asked).answers
    assert (said(asked)[1][0], asked.labels) == ("follow-up", ["triage/api-removed"])
    assert [answer.verdicts for answer in answers] == [{}, {}]
