"""Processes that die, freeze, share a database or are told to stop."""

import signal

from bot.server.jobs.backlog import PARTITIONS
from tests.support.server import report, wait_for

TITLE, BODY = "训练报错", report("evaluator")
# Catch-up runs only at start, so that whatever is answered was answered by its stored job.
NO_CATCH_UP = {"credentials": "token", "TRIAGE_CATCH_UP_SECONDS": 3600}


def posts(github):
    return [request for request in github.writes if request.method == "POST" and request.path.endswith("/comments")]


def running_job(server, github, repo):
    """An issue whose job has started, and the gate that holds up its first look at the issue."""
    issue = repo.open_issue(TITLE, BODY)
    gate = github.hold(path=f"/issues/{issue.number}$")
    assert server.send(github.take_deliveries()[-1]) == [202]
    wait_for(lambda: gate.held)
    return issue, gate


def test_on_sqlite_a_restart_resumes_with_no_wait_for_a_takeover(start, github, repo):
    server = start(TRIAGE_TAKEOVER_SECONDS=3600, **NO_CATCH_UP)
    issue, _ = running_job(server, github, repo)
    server.kill()
    github.heal()
    github.fail("500", path=r"/issues$", times=None)
    start(TRIAGE_TAKEOVER_SECONDS=3600, **NO_CATCH_UP).settle()
    assert len(issue.answers) == 1


def test_the_job_of_a_process_that_never_returns_is_taken_over(launch, github, repo, postgres_url):
    doomed, survivor = (launch(DATABASE_URL=postgres_url, TRIAGE_TAKEOVER_SECONDS=1.5, **NO_CATCH_UP) for _ in range(2))
    doomed.ready()
    survivor.ready().process.send_signal(signal.SIGSTOP)  # Or it might claim the job first.
    issue, _ = running_job(doomed, github, repo)
    doomed.kill()
    survivor.process.send_signal(signal.SIGCONT)
    survivor.settle()
    assert len(issue.answers) == 1
    assert "took over" in survivor.log


def test_a_process_frozen_past_its_takeover_leaves_no_second_answer(start, github, repo, postgres_url):
    settings = {"DATABASE_URL": postgres_url, "TRIAGE_TAKEOVER_SECONDS": 1.5, **NO_CATCH_UP}
    frozen = start(**settings)
    issue = repo.open_issue(TITLE, BODY)
    # By now it has read the thread and found no answer there.
    gate = github.hold(method="POST", path="/comments$")
    frozen.send(*github.take_deliveries())
    wait_for(lambda: gate.held)
    frozen.process.send_signal(signal.SIGSTOP)
    other = start(**settings)
    other.settle()
    gate.open()
    wait_for(lambda: len(issue.answers) == 2)
    frozen.process.send_signal(signal.SIGCONT)
    wait_for(lambda: f"{issue.ref}: " in frozen.log)
    other.settle()
    assert len(issue.answers) == 1


def test_two_processes_never_work_on_one_issue_at_once(launch, github, repo, postgres_url):
    servers = [launch(DATABASE_URL=postgres_url, **NO_CATCH_UP) for _ in range(2)]
    for server in servers:
        server.ready()
    issues = [repo.open_issue(TITLE, BODY, author=f"reporter{n}") for n in range(8)]
    # Two jobs that overlapped would both find no answer, and both post.
    gate = github.hold(method="POST", path="/comments$", times=None)
    deliveries = github.take_deliveries()
    for server in servers * 3:
        server.send(*deliveries)
        wait_for(lambda: len(gate.held) >= PARTITIONS)
    gate.open()
    servers[0].settle()
    assert len(posts(github)) == len(issues)
    assert all(len(issue.answers) == 1 for issue in issues)


def test_sigterm_again_and_again_lets_the_running_job_finish(start, github, repo, database_url):
    server = start(DATABASE_URL=database_url, **NO_CATCH_UP)
    issue, gate = running_job(server, github, repo)
    wait_for(lambda: server.process.terminate() or "draining" in server.log)
    server.process.terminate()
    gate.open()
    wait_for(lambda: server.process.terminate() or server.process.poll() is not None)
    assert server.exit_code() == 0
    assert len(issue.answers) == 1
    assert issue.labels
    assert "Traceback" not in server.log


def test_a_job_that_outlasts_the_drain_is_handed_over_at_once(start, github, repo, postgres_url):
    settings = {"DATABASE_URL": postgres_url, "TRIAGE_TAKEOVER_SECONDS": 3600, **NO_CATCH_UP}
    old = start(TRIAGE_DRAIN_SECONDS=1, **settings)
    issue, _ = running_job(old, github, repo)
    assert old.stop() == 0
    assert not issue.labels

    new = start(**settings)
    new.settle()
    assert len(issue.answers) == 1
    assert "took over" in new.log


def test_a_write_that_lands_after_its_process_died_leaves_one_answer(start, github, repo):
    server = start(**NO_CATCH_UP)
    issue = repo.open_issue(TITLE, BODY)
    gate = github.hold(method="POST", path="/comments$")
    server.send(*github.take_deliveries())
    wait_for(lambda: gate.held)
    server.kill()
    github.fail("500", path=r"/issues$", times=None)
    github.on_reply = lambda call, *_: call.template.endswith("{issue_number}/labels") and gate.open()
    start(TRIAGE_RECHECK_SECONDS=2, **NO_CATCH_UP)
    wait_for(lambda: gate.passed)
    wait_for(lambda: len(issue.answers) == 1)
