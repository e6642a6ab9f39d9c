"""What the webhook makes of good and bad deliveries. One server takes them all."""

import gzip
import hmac
import http.client
import json
from datetime import timedelta
from itertools import count

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from tests.support.forked import ForkedServer
from tests.support.server import report
from tests.support.standin import StandIn

# With it, GitHub's documentation gives a signature to test against.
SECRET = "It's a Secret to Everybody"
MIB = 1024 * 1024
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_names = count()


@pytest.fixture(scope="module")
def shared_github():
    with StandIn() as standin:
        yield standin


@pytest.fixture
def github(shared_github):
    shared_github.heal()
    shared_github.take_deliveries()
    return shared_github


@pytest.fixture
def repo(github):
    return github.repository(f"PaddlePaddle/Repo{next(_names)}")


@pytest.fixture(scope="module")
def server(shared_github, tmp_path_factory):
    settings = shared_github.environment("app") | {"GITHUB_WEBHOOK_SECRET": SECRET, "TRIAGE_RETRY_SECONDS": 0.05}
    with ForkedServer(tmp_path_factory.mktemp("webhook"), settings) as running:
        yield running
        assert "Traceback" not in running.log


def post(server, body, event="issues", headers=None):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    signature = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
    usual = {"Content-Type": "application/json", "X-GitHub-Event": event, "X-Hub-Signature-256": signature}
    return server.post(body, usual | (headers or {}))


def opening(github, repo, name="evaluator"):
    issue = repo.open_issue("训练报错", report(name))
    return issue, github.take_deliveries()[-1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("evaluator", "evaluator-not-reset"),
        ("gradient-clip", "gradient-clip"),
        ("dynamic-rnn", "gpu-sum-empty-input"),
        ("reader-end", "reader-exhausted"),
    ],
)
def test_each_first_report_gets_its_own_cause_in_chinese(server, github, repo, catalog, name, cause):
    issue, delivery = opening(github, repo, name)
    assert post(server, delivery.body).status_code == 202
    server.settle()
    expected = diagnose(read_report("训练报错", report(name)), catalog)
    assert (expected.findings[0].rule, expected.language) == (cause, "zh")
    [answer] = issue.answers
    assert expected.reply.strip() in answer.body
    assert "triage/tensor-not-initialized" in issue.labels
    assert server.log.count(f"{issue.ref}: ") == 1


def test_a_form_delivery_is_answered(server, github, repo):
    issue, delivery = opening(github, repo)
    assert post(server, delivery.as_form().body, headers=FORM).status_code == 202
    server.settle()
    assert len(issue.answers) == 1


def test_the_same_delivery_again_and_again_leaves_one_comment(server, github, repo):
    issue, delivery = opening(github, repo)
    for _ in range(2):
        assert [post(server, delivery.body).status_code for _ in range(3)] == [202] * 3
        server.settle()
    assert len(issue.answers) == 1


@pytest.mark.parametrize("fault", ["502", "drop"])
def test_a_fault_after_github_stored_the_comment_leaves_one(server, github, repo, fault):
    issue, delivery = opening(github, repo)
    github.fail(fault, method="POST", path="/comments$", after=True)
    post(server, delivery.body)
    server.settle()
    assert len(issue.answers) == 1
    assert "triage/tensor-not-initialized" in issue.labels


def test_githubs_own_example_signature_is_accepted(server):
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    reply = server.post(b"Hello, World!", {"X-GitHub-Event": "star", "X-Hub-Signature-256": signature})
    assert reply.status_code == 200


@pytest.mark.parametrize("signature", [None, "", "sha256=", "sha256=" + "0" * 64, "sha256=签名".encode(), b"\xff\xfe"])
def test_a_missing_or_wrong_signature_gets_401_and_nothing_is_parsed_or_stored(server, github, repo, signature):
    issue, delivery = opening(github, repo)
    for body in (delivery.body, b"{broken"):
        assert post(server, body, headers={"X-Hub-Signature-256": signature}).status_code == 401
    server.settle()
    assert not issue.answers


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (b"", {}, "JSON"),
        (b"{broken", {}, "JSON"),
        (b"\xff\xfe\x00", {}, "JSON"),
        (b"[" * 100_000, {}, "nested"),
        (gzip.compress(b"{}", mtime=0), {"Content-Encoding": "gzip"}, "JSON"),
        (b"[]", {}, "object"),
        (b'{"action": "opened"}', {}, "issue"),
        (b"other=1", FORM, "payload"),
        (b"payload=%ff%zz", FORM, "JSON"),
        (b"{}", {"X-GitHub-Event": None}, "X-GitHub-Event"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_signed_but_invalid_delivery_gets_400_with_its_cause(server, body, headers, cause):
    reply = post(server, body, headers=headers)
    assert reply.status_code == 400
    assert cause in reply.text


def test_an_id_too_large_to_store_is_refused_and_harms_no_other(server, github, repo):
    issue, delivery = opening(github, repo)
    absurd = delivery.payload | {"repository": delivery.payload["repository"] | {"id": 2**70}}
    assert post(server, absurd).status_code == 400
    assert post(server, delivery.body).status_code == 202
    server.settle()
    assert len(issue.answers) == 1


def test_a_delivery_of_4_mib_is_taken_and_a_larger_one_is_not(server, github, repo):
    issue, delivery = opening(github, repo)
    assert post(server, delivery.body.ljust(4 * MIB)).status_code == 202
    chunks = iter([b" " * MIB] * 4 + [b" "])
    assert server.post(chunks, {"X-GitHub-Event": "issues"}).status_code == 413
    server.settle()
    assert len(issue.answers) == 1


def test_a_delivery_that_says_it_is_too_large_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.request("POST", "/webhook", headers={"Content-Length": str(4 * MIB + 1)})
    assert connection.getresponse().status == 413
    connection.close()


def test_other_events_and_actions_are_ignored(server, github, repo):
    issue, delivery = opening(github, repo)
    stored = server.metric("triage_deliveries_total", result="stored")
    replies = [
        post(server, {"zen": "Keep it simple.", "hook_id": 1}, "ping"),
        post(server, {"ref": "refs/heads/main"}, "push"),
        post(server, delivery.payload | {"action": "teleported"}),
    ]
    assert [reply.status_code for reply in replies] == [200] * 3
    assert server.metric("triage_deliveries_total", result="stored") == stored
    assert not issue.answers


@pytest.mark.parametrize("change", [{"body": None}, {"user": None}, {"body": "\ud800\x00"}])
def test_odd_fields_in_a_payload_are_handled(server, github, repo, change):
    _, delivery = opening(github, repo)
    assert post(server, delivery.payload | {"issue": delivery.payload["issue"] | change}).status_code in (200, 202)
    server.settle()
    assert server.metric("triage_failed_issues") == 0


@pytest.mark.parametrize(
    "time", ["0001-01-01T00:00:00Z", "0001-01-01T00:00:00+23:59", "1999-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59"]
)
def test_an_odd_time_in_one_delivery_neither_breaks_nor_widens_the_service(server, github, repo, time):
    older = repo.open_issue("训练报错", report("evaluator"), age=timedelta(hours=1))
    odd, delivery = opening(github, repo)
    post(server, delivery.payload | {"issue": delivery.payload["issue"] | {"created_at": time}})
    server.settle()
    older.edit(title="报错")
    post(server, github.take_deliveries()[-1].body)
    later, delivery = opening(github, repo)
    post(server, delivery.body)
    server.settle()
    assert [len(issue.answers) for issue in (older, odd, later)] == [0, 1, 1]
