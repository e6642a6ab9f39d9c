"""A saved answer reaches the server's index, and leaves it, without waiting for a sync."""

import pytest

from tests.support.indexed import ADVICE, OLD, REPEATED, stored_threads
from tests.support.server import wait_for
from tests.support.standin.discussions import Discussion
from tests.triage.reports import said

pytestmark = pytest.mark.usefixtures("graphql")


@pytest.mark.parametrize("how", ["line", "pin", "discussion"])
def test_saving_and_taking_back_take_effect_at_once(github, repo, start, sqlite_url, how):
    thread = Discussion(repo, *REPEATED, "mei", OLD) if how == "discussion" else repo.open_issue(*REPEATED, "mei", OLD)
    comment = thread.comment(ADVICE, "maintainer", OLD)
    github.take_deliveries()
    server = start(DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=3600)
    wait_for(lambda: server.metric("triage_syncs_total", result="done"))

    comment.pin() if how == "pin" else comment.edit(f"{ADVICE}\n/diagnose 保存")
    server.send(*github.take_deliveries())
    wait_for(lambda: stored_threads(sqlite_url, repo.name)[1].comments[0].is_saved)
    issue = repo.open_issue(*REPEATED)
    server.send(*github.take_deliveries())
    server.settle()
    assert "a maintainer saved" in issue.answers[0].body
    assert server.metric("triage_answers", rule="related") == 1

    github.take_deliveries()
    comment.unpin() if how == "pin" else comment.edit(ADVICE)
    server.send(*github.take_deliveries())
    wait_for(lambda: said(issue) == [("issue", "withdrawn")])
