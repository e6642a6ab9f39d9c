"""An issue whose advice is held back: it is labeled, and is answered once there is something sure to say."""

import pytest

from tests.triage.earlier import FixedIndex, found, solved_thread
from tests.triage.reports import ANSWER, ASK, CONFIG, EVALUATOR, FAMILY, KNOWN, NO_TEXT, RULE, UNKNOWN, fenced, said

pytestmark = pytest.mark.slow

HELD_BACK = "triage/held-back"
ERROR = "EnforceNotMet: holder_ should not be null"
CHECKS = ("issue", "tensor-not-initialized")


@pytest.fixture(autouse=True)
def no_general_checks(repo):
    repo.files[CONFIG] = "general_checks = false"


@pytest.fixture
def held(repo, update):
    issue = repo.open_issue("报错", ERROR)
    update(issue)
    return issue


def test_it_is_labeled_and_nothing_is_posted(held, update):
    assert (said(held), held.labels) == ([], [FAMILY, HELD_BACK])
    assert update(held).summary == "nothing to do: held back: switched-off"


def test_a_command_gives_it_and_that_answer_stays(held, update):
    held.comment("/diagnose")
    update(held)
    assert (said(held), held.labels) == ([("command", "tensor-not-initialized")], [FAMILY])


@pytest.mark.parametrize("how", ["edit", "comment"])
def test_a_sure_cause_that_comes_later_is_answered_and_once_deleted_stays_so(held, update, how):
    held.edit(body=EVALUATOR) if how == "edit" else held.comment(EVALUATOR)
    update(held)
    assert (said(held), held.labels) == ([ANSWER], [FAMILY])
    held.answers[0].delete()
    for body in (ERROR, UNKNOWN[1], EVALUATOR):
        held.edit(body=body)
        update(held)
        assert said(held) == []


def test_its_labels_go_with_the_error_and_a_later_cause_is_still_answered(held, update):
    held.edit(body=UNKNOWN[1])
    update(held)
    assert held.labels == []
    held.edit(body=EVALUATOR)
    update(held)
    assert said(held) == [ANSWER]


def test_a_later_cause_is_not_answered_once_a_person_has_replied(held, update):
    held.comment("Which version?", "maintainer")
    held.comment(EVALUATOR)
    update(held)
    assert said(held) == []


def test_after_our_question_it_is_held_back_too_and_a_cause_still_follows(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    log = issue.comment(fenced(ERROR))
    update(issue)
    assert (said(issue), issue.labels) == ([ASK], [FAMILY, HELD_BACK])
    log.edit(EVALUATOR)
    update(issue)
    assert (said(issue), issue.labels) == ([ASK, ("follow-up", RULE)], [FAMILY])


@pytest.mark.parametrize(("report", "comment"), [(("报错", ERROR), CHECKS), (KNOWN, ANSWER), (NO_TEXT, ASK)])
def test_what_was_posted_is_not_withdrawn_because_it_would_now_be_held_back(repo, start, update, report, comment):
    repo.files[CONFIG] = 'general_checks = "all"'
    issue = repo.open_issue(*report)
    update(issue)
    repo.files[CONFIG] = "causes = false\ngeneral_checks = false\nasks = false"
    assert update(issue, start()).writes == ()
    assert said(issue) == [comment]


def test_where_only_labels_are_wanted_none_says_held_back(repo, update):
    repo.files[CONFIG] += '\nmode = "labels"'
    issue = repo.open_issue("报错", ERROR)
    update(issue)
    assert issue.labels == [FAMILY]


def test_a_link_does_not_bring_out_the_advice_on_a_side_error(repo, start, update):
    repo.files[CONFIG] = 'general_checks = "all"'
    solved_thread(repo, 412)
    issue = repo.open_issue("It fails", "训练的时候显存不足")
    update(issue, start(history=FixedIndex(found(412))))
    assert (said(issue), HELD_BACK in issue.labels) == ([("issue", "related")], True)


def test_a_question_that_would_now_be_held_back_outlasts_a_new_title(repo, start, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    repo.files[CONFIG] = "asks = false"
    issue.edit(title="The training crashes")
    update(issue, start())
    assert said(issue) == [ASK]
