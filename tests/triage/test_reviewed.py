"""An issue's life under a model whose verdicts nothing but the issue itself remembers."""

import pytest

from bot.diagnosis.related import Fix
from bot.review.verdict import ask_model
from bot.triage.markers import read_marker
from tests.support.model import choosing, failing
from tests.triage.earlier import IndexWithDocs, found, solved_thread
from tests.triage.reports import CONFIG, KNOWN, NEEDS_INFO, NO_TEXT, QUESTION, RULE, UNKNOWN, said

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("graphql")]
DOCS, LINK, ADVICE, ASK = "Export a model", "As it was indexed", '"advice"', '"ask"'


@pytest.fixture
def earlier(repo):
    return solved_thread(repo, 412)


@pytest.fixture
def index():
    return IndexWithDocs(found(412, sure=False))


@pytest.fixture
def update(start, model, earlier, index, since):
    triage = start(history=index, reviewer=lambda issue, request: ask_model(model.settings(), request).review)
    return lambda issue: triage.update(issue.ref, since)


@pytest.mark.parametrize(
    ("verdict", "links"), [(choosing(), [500]), (choosing(LINK), [500, 412]), (failing(500), [500])]
)
def test_a_saved_answer_is_linked_first_whatever_the_model_says(repo, model, index, update, verdict, links):
    solved_thread(repo, 500).comment("See the guide.\n/diagnose save", "maintainer")
    index.threads += (found(500, fix=Fix(url="", basis="saved")),)
    issue, model.behave = repo.open_issue(*QUESTION), verdict
    update(issue)
    assert [thread.number for thread in read_marker(issue.answers[0].body).linked_threads] == links


@pytest.mark.parametrize("report", [KNOWN, NO_TEXT], ids=["advice", "ask"])
@pytest.mark.parametrize(
    "verdict",
    [choosing(DOCS), choosing(LINK), choosing(ADVICE, ASK, DOCS), failing(500)],
    ids=["docs", "link", "all", "none"],
)
def test_a_posted_comment_never_flaps_and_is_not_reviewed_again(github, repo, model, update, report, verdict):
    issue, model.behave = repo.open_issue(*report), verdict
    update(issue)
    writes = len(github.writes)
    for model.behave in (failing(500), choosing(), choosing(ADVICE, ASK, DOCS, LINK)):
        issue.comment("Any news?")
        update(issue)
    assert (len(issue.answers), github.writes[writes:], len(model.requests)) == (1, [], 1)


def test_a_new_title_is_reviewed_once_though_the_reply_stays(repo, model, update):
    issue, model.behave = repo.open_issue(*QUESTION), choosing(DOCS)
    update(issue)
    issue.edit(title="How is a model exported?")
    update(issue)
    model.behave = choosing()
    update(issue)
    assert (DOCS in issue.answers[0].body, len(model.requests)) == (True, 2)


def test_advice_that_was_dropped_stays_out_of_a_withdrawn_comment(repo, model, update, earlier):
    issue, model.behave = repo.open_issue(*KNOWN), choosing(LINK)
    update(issue)
    earlier.delete()
    update(issue)
    update(issue)
    assert said(issue) == [("issue", "withdrawn")]


def test_the_docs_stay_when_a_thread_goes(repo, model, update, earlier):
    issue, model.behave = repo.open_issue(*QUESTION), choosing(LINK, DOCS)
    update(issue)
    assert "/412)" in issue.answers[0].body
    earlier.delete()
    update(issue)
    assert ("/412)" in issue.answers[0].body, DOCS in issue.answers[0].body) == (False, True)
    assert issue.labels == ["triage/in-docs"]


def test_an_error_that_was_asked_for_may_be_answered_from_the_docs(repo, model, update):
    issue, model.behave = repo.open_issue(*NO_TEXT), choosing(ASK)
    update(issue)
    issue.comment(UNKNOWN[1])
    model.behave = choosing(DOCS)
    assert [answer.rule for answer in update(issue).answers] == ["ask", "in-docs"]


def test_a_deleted_answer_from_the_docs_stays_deleted(repo, model, update):
    issue, model.behave = repo.open_issue(*QUESTION), choosing(DOCS)
    update(issue)
    issue.answers[0].delete()
    update(issue)
    assert (issue.answers, len(model.requests)) == ([], 1)


def test_a_command_gets_the_dropped_advice_and_the_docs_at_no_cost(repo, model, update):
    issue, model.behave = repo.open_issue(*KNOWN), choosing(DOCS)
    update(issue)
    issue.comment("/diagnose")
    update(issue)
    assert (said(issue)[-1], DOCS in issue.answers[-1].body, len(model.requests)) == (("command", RULE), True, 1)


def test_a_dropped_question_that_is_asked_on_command_gets_its_label_at_once(repo, model, update):
    issue, model.behave = repo.open_issue(*NO_TEXT), choosing(DOCS)
    update(issue)
    issue.comment("/diagnose")
    update(issue)
    assert (said(issue)[-1], NEEDS_INFO in issue.labels, update(issue).writes) == (("command", "ask"), True, ())


def test_a_section_that_was_called_wrong_is_not_offered_again(repo, model, update):
    issue, model.behave = repo.open_issue(*QUESTION), choosing(DOCS)
    update(issue)
    for command in ("/diagnose wrong", "/diagnose"):
        issue.comment(command, "maintainer")
        update(issue)
        update(issue)
    assert [DOCS in answer.body for answer in issue.answers] == [False, False]


@pytest.mark.parametrize(
    ("private", "config", "is_sent"),
    [(False, "", True), (False, "model = false", False), (True, "", False), (True, "model = true", True)],
)
def test_whose_text_is_sent(repo, model, update, private, config, is_sent):
    repo.private, repo.files[CONFIG] = private, config
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert (bool(model.requests), bool(issue.answers)) == (is_sent, not is_sent)


@pytest.mark.parametrize("config", ['mode = "labels"', 'mode = "command"', 'skip_authors = ["reporter"]'])
def test_where_nothing_would_be_posted_nothing_is_sent(repo, model, update, config):
    repo.files[CONFIG] = config
    update(repo.open_issue(*KNOWN))
    assert not model.requests
