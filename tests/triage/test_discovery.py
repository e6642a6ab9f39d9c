"""The repositories that we serve, and the issues that catch-up finds there."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.triage.discovery import missed_issues, served_repositories
from tests.triage.reports import FAMILY, KNOWN


def test_an_app_serves_its_installations_even_if_one_is_broken(github, repo, start):
    github.largest_page = 1
    triage, second, third = start(), github.repository("a/second"), github.repository("c/third", 3)
    github.repository("a/archived").archived = True
    github.repository("b/broken", 2)
    github.fail("500", path="/installations/2/", times=None)
    assert served_repositories(triage.github) == [repo.ref, second.ref, third.ref]


@pytest.mark.parametrize("kind", ["app", "token"])
def test_triage_repositories_shuts_out_all_others(github, repo, start, update, kind):
    triage = start(kind, TRIAGE_REPOSITORIES="paddlepaddle/paddle,no/such")
    assert "TRIAGE_REPOSITORIES" in update(github.repository("a/other").open_issue(*KNOWN), triage).summary
    assert github.requests == []
    assert served_repositories(triage.github) == [repo.ref]


def test_missed_issues_and_commands_cost_two_requests(github, repo, start, since):
    triage = start()
    new, closed = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN)
    commanded, answered, edited, stale = (repo.open_issue(*KNOWN, age=timedelta(days=9)) for _ in range(4))
    repo.open_issue(*KNOWN, pull_request=True).comment("/diagnose")
    closed.close()
    commanded.close()
    commanded.comment("/diagnose")
    answered.label(FAMILY)
    answered.close()
    edited.edit(title="Edited")
    stale.comment("/diagnose", age=timedelta(days=4))
    assert list(missed_issues(triage, repo.ref, since, since)) == [answered.ref, new.ref, commanded.ref]
    github.requests.clear()
    assert list(missed_issues(triage, repo.ref, since, None)) == [answered.ref, commanded.ref]
    assert len(github.requests) == 2
    assert list(missed_issues(triage, repo.ref, datetime.now(UTC) + timedelta(minutes=1), since)) == []


def test_comments_are_listed_newest_first_and_only_back_to_the_mark(github, repo, start):
    github.largest_page = 2
    issue = repo.open_issue(*KNOWN, age=timedelta(days=9))
    edited = issue.comment("Help", age=timedelta(days=8))
    for _ in range(20):
        issue.comment("+1", age=timedelta(days=1))
    edited.edit("/diagnose")
    queries = []
    github.on_call = lambda call: call.path.endswith("/issues/comments") and queries.append(call.query)
    assert list(missed_issues(start(), repo.ref, datetime.now(UTC) - timedelta(minutes=5), None)) == [issue.ref]
    assert queries == [{"per_page": "100", "sort": "updated", "direction": "desc"}]
