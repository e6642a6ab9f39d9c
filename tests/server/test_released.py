"""Release 0.1 itself, taken from git: what it leaves behind opens whole, and it can run beside this one."""

import signal
import subprocess

import pytest

from tests.server.test_processes import posts
from tests.support.server import ROOT, Server, report, wait_for

RELEASE = "1a3e07d"
TITLE, BODY = "训练报错", report("evaluator")
# So whatever is answered was answered by its stored job.
NO_CATCH_UP = {"path": r"/issues(/comments)?$", "method": "GET", "times": None}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE, "bot", "responses"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout's history lacks {RELEASE}")
    folder = tmp_path_factory.mktemp("released")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


@pytest.fixture
def start_released(source, github, tmp_path):
    servers = []

    def start(**settings):
        settings = github.environment("app") | {"PYTHONPATH": source, "TRIAGE_TAKEOVER_SECONDS": 2} | settings
        servers.append(Server(tmp_path, settings))
        return servers[-1].ready()

    yield start
    for server in servers:
        server.kill()
        print(server.log)


def test_its_database_jobs_and_comments_are_taken_over(start_released, start, github, repo, database_url):
    github.fail("500", **NO_CATCH_UP)
    old = start_released(DATABASE_URL=database_url, TRIAGE_RETRY_SECONDS=3)
    answered, asked = repo.open_issue(TITLE, BODY), repo.open_issue(TITLE, "运行训练脚本时报错，程序直接崩溃退出了。")
    command = answered.comment("/diagnose en")
    old.send(*github.take_deliveries())
    old.settle()
    assert "paddle-triage:v1" in answered.answers[0].body
    github.take_deliveries()

    running, delayed, _, _, queued = (repo.open_issue(TITLE, BODY) for _ in range(5))  # The last shares a lane.
    gate = github.hold(path=f"/issues/{running.number}$")
    github.fail("502", path=f"/issues/{delayed.number}$", times=None)
    old.send(*github.take_deliveries())
    wait_for(lambda: gate.held and f"{delayed.ref}: attempt 1" in old.log)
    old.kill()
    assert not any(issue.answers for issue in (running, delayed, queued))
    github.heal()
    github.fail("500", **NO_CATCH_UP)

    new = start(DATABASE_URL=database_url, TRIAGE_TAKEOVER_SECONDS=2)
    new.settle()
    assert [len(issue.answers) for issue in (running, delayed, queued)] == [1, 1, 1]

    comments = [comment.id for comment in answered.comments]
    answered.edit(title="训练时报错")
    asked.comment(BODY)
    new.send(*github.take_deliveries())
    new.settle()
    assert [comment.id for comment in answered.comments] == comments
    assert len(command.reactions) == 1
    assert (len(asked.answers), asked.labels) == (2, ["triage/tensor-not-initialized"])
    assert "Traceback" not in new.log


def test_beside_this_release_on_postgres_nothing_is_lost_or_doubled(start_released, start, github, repo, postgres_url):
    settings = {"DATABASE_URL": postgres_url, "TRIAGE_TAKEOVER_SECONDS": 3600}
    old = start_released(**settings)
    new = start(**settings)

    def alone(server, other, marker):
        other.process.send_signal(signal.SIGSTOP)
        issue = repo.open_issue(TITLE, BODY)
        server.send(*github.take_deliveries())
        wait_for(lambda: f"{issue.ref}: " in server.log)
        assert marker in issue.answers[0].body
        other.process.send_signal(signal.SIGCONT)
        return issue

    by_old, by_new = alone(old, new, "paddle-triage:v1"), alone(new, old, "paddle-triage:v2")

    issues = [by_old, by_new, *(repo.open_issue(TITLE, BODY, author=f"reporter{n}") for n in range(8))]
    for issue in issues:
        issue.edit(title="训练时报错")
    deliveries = github.take_deliveries()
    for server in (old, new):
        server.send(*deliveries)
    new.settle()
    assert all(len(issue.answers) == 1 and "triage/tensor-not-initialized" in issue.labels for issue in issues)
    assert len(posts(github)) == len(issues)

    # The old process passes over an issue that has a newer marker. A restart of the new one makes up for that.
    assert new.stop() == 0
    by_new.comment("/diagnose en")
    old.send(*github.take_deliveries())
    wait_for(lambda: old.metric("triage_queue_depth") == 0)
    assert len(by_new.answers) == 1
    assert old.stop() == 0
    start(**settings)
    wait_for(lambda: len(by_new.answers) == 2)
