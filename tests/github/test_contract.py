"""The stand-in, the bot's requests and the payload models agree with what GitHub publishes."""

import json

import pytest
import requests
from github.Auth import AppAuth

from bot.cli.check.github import probe_github
from bot.github.graphql.client import GraphQLClient
from bot.github.settings import load_settings
from bot.github.trees import TreeSource
from bot.triage.discovery import missed_issues, served_repositories
from bot.triage.events import Event, Ignored, read_event
from tests.support.standin import description, registration
from tests.support.standin.routes import ROUTES, Call
from tests.triage.reports import CONFIG, KNOWN, NO_TEXT

pytestmark = pytest.mark.slow

WEBHOOKS = description.ROOT / "fixtures" / "webhooks"
REPO = "/repos/acme/ocr"
ISSUE, COMMENT = f"{REPO}/issues/1", f"{REPO}/issues/comments/ID"
# The routes of `setup` are checked in its own tests.
SERVING_ROUTES = [route for route in ROUTES if route[3].__module__ != registration.__name__]
FOR_TOKENS = {"/user", "/rate_limit", "/repos/{owner}/{repo}/hooks"}
FOR_APPS = {
    "/app",
    "/app/installations",
    "/app/installations/{installation_id}/access_tokens",
    "/installation/repositories",
    "/repos/{owner}/{repo}/installation",
}

EXCHANGES = [
    ("token", "GET", "/user", None, 200),
    ("actions", "GET", "/user", None, 403),
    ("app", "GET", "/user", None, 403),
    ("anonymous", "GET", "/user", None, 401),
    ("token", "GET", "/rate_limit", None, 200),
    ("jwt", "GET", "/app", None, 200),
    ("jwt", "GET", "/app/installations", None, 200),
    ("jwt", "POST", "/app/installations/1/access_tokens", None, 201),
    ("jwt", "POST", "/app/installations/2/access_tokens", None, 404),
    ("token", "POST", "/app/installations/1/access_tokens", None, 401),
    ("app", "GET", "/installation/repositories", None, 200),
    ("jwt", "GET", f"{REPO}/installation", None, 200),
    ("token", "GET", REPO, None, 200),
    ("token", "GET", "/repos/acme/former", None, 301),
    ("token", "GET", "/repos/acme/typo", None, 404),
    ("token", "GET", f"{REPO}/hooks", None, 200),
    ("app", "GET", f"{REPO}/collaborators/stranger/permission", None, 200),
    ("app", "GET", f"{REPO}/contents/.github/paddle-triage.toml", None, 200),
    ("app", "GET", f"{REPO}/contents/.github", None, 200),
    ("app", "GET", f"{REPO}/contents/missing", None, 404),
    ("app", "GET", f"{REPO}/git/trees/HEAD", None, 200),
    ("app", "GET", f"{REPO}/git/trees/missing", None, 404),
    ("app", "GET", f"{REPO}/labels/type%2Fbug", None, 200),
    ("app", "GET", f"{REPO}/labels/missing", None, 404),
    ("app", "POST", f"{REPO}/labels", {"name": "n" * 50, "color": "00ff00", "description": "d" * 100}, 201),
    ("app", "POST", f"{REPO}/labels", {"name": "TYPE/BUG"}, 422),
    ("app", "POST", f"{REPO}/labels", {"name": "n" * 51}, 422),
    ("app", "POST", f"{REPO}/labels", {"name": "new", "description": "d" * 101}, 422),
    ("anonymous", "GET", f"{REPO}/issues", None, 200),
    ("app", "GET", f"{REPO}/issues/comments", None, 200),
    ("app", "GET", ISSUE, None, 200),
    ("app", "GET", f"{REPO}/issues/3", None, 410),
    ("app", "GET", f"{REPO}/issues/4", None, 301),
    ("app", "GET", f"{REPO}/issues/9", None, 404),
    ("app", "GET", f"{ISSUE}/events", None, 200),
    ("app", "POST", f"{ISSUE}/labels", {"labels": ["new"]}, 200),
    ("app", "DELETE", f"{ISSUE}/labels/type%2Fbug", None, 200),
    ("app", "DELETE", f"{ISSUE}/labels/removed", None, 404),
    ("app", "GET", f"{ISSUE}/comments", None, 200),
    ("app", "POST", f"{ISSUE}/comments", {"body": "你好"}, 201),
    ("app", "POST", f"{ISSUE}/comments", {"body": "x" * 65537}, 422),
    ("app", "POST", f"{REPO}/issues/2/comments", {"body": "locked"}, 403),
    ("app", "PATCH", COMMENT, {"body": "changed"}, 200),
    ("app", "DELETE", COMMENT, None, 204),
    ("app", "GET", f"{COMMENT}/reactions", None, 200),
    ("app", "POST", f"{COMMENT}/reactions", {"content": "eyes"}, 201),
    ("token", "POST", f"{COMMENT}/reactions", {"content": "eyes"}, 200),
    ("app", "POST", f"{COMMENT}/reactions", {"content": "wink"}, 422),
]


@pytest.fixture
def replies(github):
    """Each request that the stand-in answers, with its status and its JSON."""
    seen = []
    github.on_reply = lambda *reply: seen.append(reply)
    return seen


@pytest.fixture
def comment(github):
    """On issue 1 of a repository where no list is empty. 2 is a locked pull request, 3 deleted and 4 transferred."""
    repo = github.repository("acme/former")
    repo.rename("acme/ocr")
    repo.files[CONFIG] = b'mode = "reply"'
    issue = repo.open_issue(*KNOWN)
    issue.label("type/bug")
    issue.label("removed")
    issue.unlabel("removed")
    repo.open_issue("A fix", None, author=None, pull_request=True).lock()
    repo.open_issue("Spam", "").delete()
    repo.open_issue("Misplaced", "").transfer(github.repository("acme/other"))
    comment = issue.comment("/diagnose")
    comment.react("eyes", by=github.TOKEN_LOGIN)
    return comment


def ask(github, who, method, path, body=None):
    """One request with a "token", in "actions", with the App's "jwt", as its installation ("app"), or "anonymous"."""
    if who == "app":
        token = ask(github, "jwt", "POST", "/app/installations/1/access_tokens").json()["token"]
    elif who == "jwt":
        token = AppAuth(github.APP_ID, github.environment("app")["GITHUB_PRIVATE_KEY"]).create_jwt()
    else:
        token = {"token": github.TOKEN, "actions": github.ACTIONS_TOKEN, "anonymous": None}[who]
    with requests.Session() as http:
        http.trust_env = False
        headers = {"Authorization": token and f"Bearer {token}"}
        return http.request(method, github.url + path, json=body, headers=headers, allow_redirects=False, timeout=20)


@pytest.mark.parametrize("exchange", EXCHANGES, ids=lambda each: f"{each[1]} {each[2]} {each[4]}")
def test_a_reply_is_as_described(github, comment, replies, exchange):
    who, method, path, body, status = exchange
    reply = ask(github, who, method, path.replace("ID", str(comment.id)), body)
    data = reply.json() if reply.content else None
    assert reply.status_code == status
    assert data != [] or method == "DELETE"
    assert description.reply_faults(replies[-1][0], status, data) == []


def test_every_route_has_an_exchange_that_succeeds():
    tried = [(method, path.replace("ID", "1")) for _, method, path, _, status in EXCHANGES if status < 300]
    for method, template, pattern, _ in SERVING_ROUTES:
        assert any(verb == method and pattern.fullmatch(path) for verb, path in tried), f"{method} {template}"


@pytest.mark.parametrize("kind", ["app", "token", "actions"])
def test_the_bots_requests_are_as_described(github, repo, start, since, replies, catalog, kind):
    triage, github.largest_page = start(kind), 2
    repo.files[CONFIG] = b'mode = "reply"'
    issue = repo.open_issue(*KNOWN)
    triage.update(issue.ref, since)
    # A duplicate to delete, an answer to withdraw, and labels to take off.
    issue.comment(issue.answers[0].body, author=issue.answers[0].author)
    issue.edit(title=NO_TEXT[0], body=NO_TEXT[1])
    triage.update(issue.ref, since)
    issue.comment("/diagnose en", author="maintainer")
    triage.update(issue.ref, since)
    # A new process has to ask whose the reaction is.
    start(kind).update(issue.ref, since)

    assert served_repositories(triage.github) == ([repo.ref] if kind == "app" else [])
    assert list(missed_issues(triage, repo.ref, since, since)) == [issue.ref]
    for login in (None, issue.answers[0].author):
        settings = load_settings().model_copy(update={"triage_login": login})
        assert [probe for probe in probe_github(settings, [repo.name], catalog) if probe.status == "fail"] == []

    api = triage.github.api(repo.ref)
    assert [path for path, _ in TreeSource(api, GraphQLClient(api), repo.name).files("HEAD")] == [CONFIG]

    for call, _, _ in replies:
        assert description.request_faults(call) == [], f"{call.method} {call.path}"
    # So the story above left out none of the routes that are there for the bot.
    made = {(call.method, call.template) for call, _, _ in replies}
    unused = {template for method, template, _, _ in SERVING_ROUTES if (method, template) not in made}
    assert unused == (FOR_TOKENS if kind == "app" else FOR_APPS)


@pytest.mark.parametrize("kind", ["app", "token"])
def test_every_delivery_is_as_described(github, repo, kind):
    github.environment(kind)
    repo.open_issue("No author", None, author=None).delete()
    repo.open_issue("A fix", "", pull_request=True).comment("Thanks")
    issue = repo.open_issue(*KNOWN)
    issue.edit(title="Error", body=None)
    issue.label("type/bug")
    issue.comment("An answer", author=github.bot_logins[0]).edit("A better answer")
    issue.answers[0].delete()
    issue.unlabel("type/bug")
    issue.close()
    issue.lock()
    issue.transfer(github.repository("acme/other"))
    deliveries = github.take_deliveries()
    assert len(deliveries) >= 13
    for delivery in deliveries:
        assert description.payload_faults(delivery.event, json.loads(delivery.body)) == [], delivery.payload["action"]
        assert description.missing_headers(delivery) == set()
        assert ("installation" in delivery.payload) == (kind == "app")


@pytest.mark.parametrize("name", ["issues.opened", "issue_comment.created", "ping"])
def test_a_sample_payload_is_as_described(name):
    event, text = name.partition(".")[0], (WEBHOOKS / f"{name}.json").read_text(encoding="utf-8")
    assert isinstance(read_event(event, text), Ignored if event == "ping" else Event)
    assert "127.0.0.1" not in text
    assert description.payload_faults(event, json.loads(text)) == []


def test_the_checks_notice_what_is_wrong():
    def call(method, tail, body=None, **query):
        return Call(None, method, tail, query, body, template="/repos/{owner}/{repo}/issues" + tail)

    assert description.reply_faults(call("GET", "/comments"), 200, [{"id": 1}])
    assert description.reply_faults(call("GET", "/comments"), 201, [])
    assert description.payload_faults("issues", {"action": "opened"})
    assert description.request_faults(call("POST", "/{issue_number}/comments", {"body": None}))
    assert description.request_faults(call("GET", "", sort="newest"))
    assert description.request_faults(call("GET", "", after="1"))
    with pytest.raises(AssertionError, match="described"):
        description.request_faults(call("POST", "/answers"))


@pytest.mark.parametrize("name", ["issues", "issue_comment"])
def test_githubs_example_payloads_are_read(name):
    read = [(example, read_event(name, json.dumps(example))) for example in description.examples(name)]
    assert any(isinstance(event, Event) for _, event in read)
    for example, event in read:
        issue, repository = example["issue"], example["repository"]
        if name == "issues":
            matters = example["action"] in ("opened", "edited")
        else:
            matters = example["comment"]["user"]["login"] == issue["user"]["login"]
        assert isinstance(event, Event) == (matters and "pull_request" not in issue)
        if isinstance(event, Event):
            assert str(event.issue) == f"{repository['full_name']}#{issue['number']}"
            assert event.issue.repository.id == repository["id"]
            assert event.issue.repository.installation_id == example.get("installation", {}).get("id")
            assert event.sender == example["sender"]["login"]
