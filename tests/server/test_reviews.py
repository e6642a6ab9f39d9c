"""The server with a model."""

import pytest

from tests.review.samples import GUIDE
from tests.support.indexed import Commands
from tests.support.model import KEY, choosing, dripping, failing
from tests.support.server import wait_for
from tests.triage.reports import ANSWER, KNOWN, NO_TEXT, QUESTION, said


def deliver(github, server):
    server.send(*github.take_deliveries())
    server.settle()


def test_silence_and_the_daily_limit_outlast_a_restart(github, repo, start, model, database_url):
    settings = model.environment | {"DATABASE_URL": database_url, "TRIAGE_MODEL_DAILY_LIMIT": 1}
    server, dropped = start(**settings), repo.open_issue(*KNOWN)
    deliver(github, server)
    assert server.metric("triage_model_requests_total", result="verdict") == 1
    assert server.metric("triage_model_tokens_total") == 907
    assert server.metric("triage_model_seconds_count") == 1
    server.stop()

    server, over_limit = start(**settings), repo.open_issue(*KNOWN, author="second")
    dropped.edit(body=f"{KNOWN[1]}\n")
    elsewhere = github.repository("acme/other").open_issue(*KNOWN)
    deliver(github, server)
    assert (said(dropped), said(over_limit), said(elsewhere), len(model.requests)) == ([], [ANSWER], [], 2)
    assert server.metric("triage_model_requests_total", result="over_limit") >= 1


def test_other_issues_do_not_wait_for_a_model_that_drips(github, repo, start, model):
    model.behave = dripping
    server = start(**model.environment, TRIAGE_MODEL_SECONDS=300)
    waiting = [repo.open_issue(*KNOWN, author=f"user{number}") for number in range(12)]
    server.send(*github.take_deliveries())
    wait_for(lambda: len(model.requests) == len(waiting))
    model.behave = choosing('"ask"')
    other = repo.open_issue(*NO_TEXT)
    server.send(*github.take_deliveries())
    wait_for(lambda: other.answers)
    assert not any(issue.answers for issue in waiting)


@pytest.mark.parametrize(("fault", "result"), [(dripping, "timeout"), (failing(401), "refused")])
def test_without_a_verdict_it_answers_as_without_a_model(github, repo, start, model, fault, result):
    model.behave = fault
    server, issue = start(**model.environment, TRIAGE_MODEL_SECONDS=1), repo.open_issue(*KNOWN)
    deliver(github, server)
    assert (said(issue), len(model.requests)) == ([ANSWER], 1)
    wait_for(lambda: server.metric("triage_model_requests_total", result=result) == 1)
    assert "no verdict" in server.log and KEY not in server.log


def test_an_issue_whose_process_died_in_its_review_is_answered_without_another(github, repo, start, model):
    model.behave = dripping
    settings = model.environment | {"TRIAGE_MODEL_SECONDS": 3, "TRIAGE_TAKEOVER_SECONDS": 1}
    server, issue = start(**settings), repo.open_issue(*KNOWN)
    server.send(*github.take_deliveries())
    wait_for(lambda: model.requests)
    server.kill()
    start(**settings)
    wait_for(lambda: issue.answers)
    assert (said(issue), len(model.requests)) == ([ANSWER], 1)


@pytest.mark.usefixtures("graphql")
def test_it_answers_from_the_docs_and_stats_counts_that(github, repo, start, model, sqlite_url, tmp_path):
    repo.files["docs/export.md"], model.behave = GUIDE, choosing("How to export")
    commands = Commands(github, sqlite_url, tmp_path)
    commands.succeed("index", repo.name, **model.environment)
    server, issue = start(**model.environment, DATABASE_URL=sqlite_url), repo.open_issue(*QUESTION)
    deliver(github, server)
    assert "/docs/export.md#how-to-export-a-trained-model)" in issue.answers[0].body
    assert commands.stats()["in-docs"]["answers"] == 1
