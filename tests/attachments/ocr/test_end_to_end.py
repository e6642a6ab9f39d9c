"""The real server and the real Action, with the real models, against the stand-in GitHub."""

import gzip
import subprocess
import sys

import pytest

from tests.attachments.ocr.screens import LOG, receipt
from tests.support.server import PATIENCE, Server, environment, wait_for
from tests.triage.reports import ALL_CHECKS, CONFIG
from tools.screenshots.drawing import Style, draw, encoded

pytestmark = pytest.mark.slow

SHOT = draw(LOG, Style(columns=80))
KNOWN, ASKED = {"triage/tensor-not-initialized"}, {"triage/needs-info"}


@pytest.fixture(autouse=True)
def all_checks(github):
    github.repository().files[CONFIG] = ALL_CHECKS


@pytest.fixture
def server(github, tmp_path):
    with Server(tmp_path, github.environment("app")) as server:
        yield server
        assert "Traceback" not in server.log


def report(github, *addresses):
    first, *others = addresses
    body = f'My training crashes with this error:\n\n<img width="800" alt="Image" src="{first}" />\n\n'
    body += "\n".join(f"![image]({address})" for address in others)
    return github.repository().open_issue("Training crashes", body)


def deliver(github, server):
    assert set(server.send(*github.take_deliveries())) <= {200, 202}


def downloads(github):
    return [request for request in github.requests if request.path.startswith("/user-attachments/")]


def test_the_server_answers_from_a_screenshot_and_does_not_read_it_again(github, server):
    issue = report(github, github.attach(encoded(receipt())), github.attach(SHOT))
    deliver(github, server)
    server.settle()
    (answer,) = issue.answers
    assert "read from your screenshot" in answer.body
    assert "holder_ should not be null" in answer.body
    assert set(issue.labels) == KNOWN

    issue.edit(body=issue.body + "\n\nPaddle version: 2.6.2")
    deliver(github, server)
    server.settle()
    (answer,) = issue.answers
    assert "2.6.2" in answer.body
    assert len(downloads(github)) == 2


def test_the_server_answers_from_an_attached_log(github, server):
    issue = github.repository().open_issue("训练报错", f"[train.log]({github.attach(LOG.encode(), 'train.log')})")
    deliver(github, server)
    server.settle()
    assert (len(issue.answers), set(issue.labels), len(downloads(github))) == (1, KNOWN, 1)


def test_issues_with_text_do_not_wait_for_pictures(github, server):
    github.fail("slow", path="/user-attachments/", seconds=PATIENCE, times=None)
    waiting = [report(github, github.attach(SHOT)) for _ in range(20)]
    deliver(github, server)
    wait_for(lambda: downloads(github))
    issue = github.repository().open_issue("Training crashes", f"```\n{LOG}\n```\n![image]({github.attach(SHOT)})")
    deliver(github, server)
    wait_for(lambda: issue.answers)
    assert "screenshot" not in issue.answers[0].body
    # The first downloads may have timed out by now; the last have not begun.
    assert not all(other.answers for other in waiting)
    assert server.stop() == 0


def test_with_no_usable_picture_the_reporter_is_asked_for_text(github, server, other_host):
    missing = f"{github.url}/user-attachments/assets/missing"
    addresses = other_host.attach(SHOT), missing, github.attach(SHOT[:900]), github.attach(b"<html>")
    issue = report(github, *addresses, github.attach(SHOT))
    deliver(github, server)
    server.settle()
    assert (len(issue.answers), set(issue.labels)) == (1, ASKED)
    assert all(problem in server.log for problem in ("status 404", "truncated or damaged", "not a PNG"))
    assert (len(downloads(github)), other_host.requests) == (3, [])


def act(github, tmp_path):
    (delivery,) = github.take_deliveries()
    (tmp_path / "event.json").write_bytes(delivery.body)
    event = {"GITHUB_EVENT_NAME": delivery.event, "GITHUB_EVENT_PATH": tmp_path / "event.json"}
    settings = environment(github.environment("actions") | event)
    subprocess.run([sys.executable, "-m", "bot", "action"], env=settings, cwd=tmp_path, check=True, timeout=PATIENCE)


def test_the_action_answers_from_a_screenshot(github, tmp_path):
    issue = report(github, github.attach(SHOT))
    act(github, tmp_path)
    (answer,) = issue.answers
    assert "read from your screenshot" in answer.body
    assert set(issue.labels) == KNOWN


def test_for_a_picture_of_no_log_the_action_asks_for_text(github, tmp_path):
    issue = report(github, github.attach(encoded(receipt())))
    act(github, tmp_path)
    assert (len(issue.answers), set(issue.labels)) == (1, ASKED)


def test_the_action_does_not_ask_for_an_unknown_error_that_it_read_exactly(github, tmp_path):
    issue = report(github, github.attach(draw("Traceback (most recent call last):\nKeyError: 'my_own_setting'")))
    act(github, tmp_path)
    assert (len(downloads(github)), issue.answers, set(issue.labels)) == (1, [], set())


def test_the_action_answers_from_an_attached_log(github, tmp_path):
    address = github.attach(gzip.compress(LOG.encode()), "train.log.gz")
    issue = github.repository().open_issue("Training crashes", f"It fails, see [train.log.gz]({address})")
    act(github, tmp_path)
    assert set(issue.labels) == KNOWN


def test_the_action_opens_a_private_repositorys_picture_by_its_signed_address(github, tmp_path):
    github.repository().private = True
    issue = report(github, github.attach(SHOT, private=True))
    act(github, tmp_path)
    assert (set(issue.labels), downloads(github)) == (KNOWN, [])


def test_a_repository_can_switch_it_off(github, tmp_path):
    github.repository().files[".github/paddle-triage.toml"] = "screenshots = false"
    issue = report(github, github.attach(SHOT))
    act(github, tmp_path)
    assert (set(issue.labels), downloads(github)) == (ASKED, [])
