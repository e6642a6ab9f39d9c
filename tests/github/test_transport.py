"""What the client makes of GitHub's statuses and limits."""

import time

import pytest

from bot.github.client import GitHub
from bot.github.errors import Permanent, RetryLater, Transient, UnconfirmedWrite
from bot.github.http.transport import Transport
from bot.github.responses import Response
from bot.github.settings import Settings

QUERY = {"query": "query Limit { rateLimit { remaining } }"}


@pytest.fixture
def api(github):
    client = GitHub(Settings(github_api_url=github.url, github_token=github.TOKEN, triage_write_pacing=False))
    yield client.root
    client.close()


@pytest.fixture
def issue_path(github):
    issue = github.repository().open_issue("Title", "")
    return f"/repos/{issue.repository.name}/issues/{issue.number}"


def test_a_spent_quota_stops_its_own_resource_alone(github, api, issue_path):
    github.fail("rate-limit", path="/graphql", seconds=900)
    for _ in range(2):
        with pytest.raises(RetryLater) as refusal:
            api.send("POST", api.graphql_url, QUERY)
        assert refusal.value.seconds == pytest.approx(900, abs=30)
    assert len(github.requests) + len(github.graphql.requests) == 1
    assert api.get(issue_path).status == 200

    github.fail("429", seconds=5)
    with pytest.raises(RetryLater) as refusal:
        api.get(issue_path)
    assert refusal.value.seconds == pytest.approx(5)


def test_a_secondary_limit_stops_every_resource(github, api, issue_path):
    github.fail("secondary-limit", path="/graphql", seconds=900)
    with pytest.raises(RetryLater):
        api.send("POST", api.graphql_url, QUERY)
    with pytest.raises(RetryLater):
        api.get(issue_path)
    assert (len(github.graphql.requests), len(github.requests)) == (1, 0)


@pytest.mark.parametrize(
    ("data", "limited"),
    [
        ({"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}, True),
        ({"data": None, "errors": [{"type": "NOT_FOUND", "message": "Could not resolve to a Repository"}]}, False),
        ({"data": {"title": "rate limit"}}, False),
    ],
)
def test_graphql_reports_a_limit_with_status_200(data, limited):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(time.time() + 60)}
    assert Response("POST /graphql", 200, headers, data).is_rate_limit == limited


def test_enterprise_server_has_graphql_beside_rest():
    assert Transport("https://git.example.com/api/v3").graphql_url == "https://git.example.com/api/graphql"


def test_a_422_for_posting_too_quickly_is_a_rate_limit(github, api, issue_path):
    github.fail("too-quickly")
    with pytest.raises(RetryLater) as refusal:
        api.write("POST", f"{issue_path}/comments", {"body": "More"})
    assert refusal.value.seconds == pytest.approx(60, abs=5)


def test_any_other_422_is_permanent_and_names_its_cause():
    data = {"message": "Validation Failed", "errors": [{"resource": "Label", "field": "name", "code": "invalid"}]}
    response = Response("POST /labels", 422, {}, data)
    assert not response.is_rate_limit
    assert isinstance(response.error(), Permanent)
    assert str(response.error()) == "POST /labels: 422 Validation Failed (name invalid)"


@pytest.mark.parametrize(("kind", "unconfirmed"), [("504", True), ("drop", True), ("401", False)])
def test_a_write_without_a_clear_answer_is_unconfirmed(github, api, issue_path, kind, unconfirmed):
    github.fail(kind)
    with pytest.raises(Transient) as failure:
        api.write("POST", f"{issue_path}/comments", {"body": "More"})
    assert isinstance(failure.value, UnconfirmedWrite) == unconfirmed
