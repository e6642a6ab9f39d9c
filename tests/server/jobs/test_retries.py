"""What becomes of a job when GitHub fails, limits or refuses it."""

import re
import time

import pytest

from bot.server.jobs.backlog import PARTITIONS
from bot.server.jobs.queue import WORKERS
from bot.server.jobs.worker import LONGEST_DELAY, retry_delay
from tests.support.server import report, wait_for

TITLE, BODY = "训练报错", report("evaluator")


@pytest.mark.parametrize(("failures", "longest"), [(1, 1), (2, 2), (5, 16), (13, LONGEST_DELAY), (100, LONGEST_DELAY)])
def test_the_delay_doubles_up_to_a_limit(failures, longest):
    assert 0.8 * longest <= retry_delay(1, failures) <= longest


def test_attempts_are_counted_across_a_restart(start, github, repo):
    server = start(TRIAGE_RETRY_SECONDS=0.1)
    issue = repo.open_issue(TITLE, BODY)
    github.fail("502", method="POST", path="/comments", times=None)
    server.send(*github.take_deliveries())
    wait_for(lambda: "attempt 2 of" in server.log)
    assert server.stop() == 0
    made = len(re.findall(r"attempt \d+ of", server.log))

    server = start()
    assert wait_for(lambda: re.search(r"attempt (\d+) of", server.log))[1] == str(made + 1)
    github.heal()
    server.settle()
    assert len(issue.answers) == 1


def test_a_job_out_of_attempts_is_visible_and_redeliver_or_a_command_runs_it_again(start, github, repo, database_url):
    server = start(DATABASE_URL=database_url, TRIAGE_ATTEMPTS=2, TRIAGE_RECHECK_SECONDS=0.1)
    redelivered, commanded = repo.open_issue(TITLE, BODY), repo.open_issue(TITLE, BODY)
    github.fail("500", method="POST", path="/comments", times=None)
    deliveries = github.take_deliveries()
    server.send(*deliveries)
    server.settle()
    assert server.metric("triage_failed_issues") == 2
    health = {"status": "ok", "database": "ok", "workers": "ok", "failed_issues": 2, "mode": "reply"}
    assert server.get("/healthz").json() == health
    assert re.search(f"ERROR {redelivered.ref}: gave up: .*500", server.log)

    github.heal()
    commanded.comment("/diagnose")
    server.send(deliveries[0], *github.take_deliveries())
    server.settle()
    assert (len(redelivered.answers), len(commanded.answers)) == (1, 1)
    assert server.metric("triage_failed_issues") == 0


def test_a_write_that_lands_before_the_retry_is_not_repeated(start, github, repo):
    server = start(TRIAGE_RETRY_SECONDS=0.2)
    issue = repo.open_issue(TITLE, BODY)
    gate = github.hold("504", method="POST", path="/comments$")
    server.send(*github.take_deliveries())
    wait_for(lambda: "next in 1.0 s" in server.log)
    gate.open()
    server.settle()
    assert len(issue.answers) == 1
    assert not any(write.method == "DELETE" for write in github.writes)


def test_a_write_that_lands_after_the_retry_is_removed_with_no_catch_up(start, github, repo):
    server = start(credentials="token", TRIAGE_RECHECK_SECONDS=3)
    issue = repo.open_issue(TITLE, BODY)
    gate = github.hold("504", method="POST", path="/comments$")
    github.on_reply = lambda call, *_: call.template.endswith("{issue_number}/labels") and gate.open()
    [opening] = github.take_deliveries()
    server.send(opening)
    wait_for(lambda: "attempt 1 of" in server.log)
    server.send(opening)  # A delivery in between must not cancel the second look.
    wait_for(lambda: gate.passed)
    wait_for(lambda: len(issue.answers) == 1)
    assert [write.method for write in github.writes if "/comments" in write.path] == ["POST", "POST", "DELETE"]


def test_what_can_never_succeed_is_dropped_with_its_reason(start, github, repo):
    server = start()
    deleted, forbidden = repo.open_issue(TITLE, BODY), repo.open_issue(TITLE, BODY)
    deliveries = github.take_deliveries()
    deleted.delete()
    github.fail("403", method="POST", path="/comments", times=None)
    server.send(*deliveries)
    server.settle()
    assert re.search(f"{deleted.ref}: dropped: .*(deleted|410)", server.log)
    assert re.search(f"{forbidden.ref}: dropped: .*(permission|403)", server.log)
    assert server.metric("triage_jobs_total") == server.metric("triage_jobs_total", result="dropped") == 2


def test_a_rate_limit_is_waited_out_and_uses_no_attempt(start, github, repo):
    server = start(TRIAGE_ATTEMPTS=1)
    issue = repo.open_issue(TITLE, BODY)
    github.fail("429", method="POST", path="/comments", seconds=1)
    server.send(*github.take_deliveries())
    server.settle()
    limited, posted = (request for request in github.writes if request.path.endswith("/comments"))
    assert posted.at - limited.at >= 1
    assert len(issue.answers) == 1


def test_with_pacing_on_a_burst_is_spread_out_and_uses_no_attempt(start, github, repo):
    server = start(TRIAGE_WRITE_PACING=None, TRIAGE_ATTEMPTS=1)
    repo.create_label("triage/tensor-not-initialized")
    issues = [repo.open_issue(TITLE, BODY) for _ in range(3)]
    began = time.monotonic()
    server.send(*github.take_deliveries())
    server.settle()
    assert all(len(issue.answers) == 1 and issue.labels for issue in issues)
    assert github.writes[-1].at - began >= len(github.writes) - 1


def test_jobs_that_wait_for_a_rate_limit_hold_no_worker(start, github):
    server = start()
    limited = [github.repository(f"Limited/Repo{n}", installation=2) for n in range(WORKERS // PARTITIONS)]
    issues = [repo.open_issue(TITLE, BODY) for repo in limited for _ in range(2 * PARTITIONS)]
    github.fail("secondary-limit", path="/Limited/", seconds=3000, times=None)
    server.send(*github.take_deliveries())
    wait_for(lambda: server.metric("triage_queue_depth", state="delayed") == len(issues))

    other = github.repository("Other/Repo", installation=3).open_issue(TITLE, BODY)
    server.send(*github.take_deliveries())
    wait_for(lambda: other.answers)
    assert not any(issue.answers for issue in issues)


def test_a_repository_that_hangs_holds_only_its_own_partitions(start, github, repo):
    server = start()
    for _ in range(2 * WORKERS):
        repo.open_issue(TITLE, BODY)
    github.hold(path=rf"/{repo.name}/issues/\d+$", times=None)
    server.send(*github.take_deliveries())
    wait_for(lambda: server.metric("triage_queue_depth", state="running") >= PARTITIONS)
    assert server.metric("triage_queue_depth", state="running") == PARTITIONS

    other = github.repository("PaddlePaddle/Other").open_issue(TITLE, BODY)
    server.send(*github.take_deliveries())
    wait_for(lambda: other.answers)
    assert server.metric("triage_queue_depth", state="ready") >= WORKERS


def test_a_flood_is_folded_into_few_jobs_and_goes_behind_other_people(start, github, repo):
    server = start()
    # One partition's issues, so that their order shows. The first holds it while the rest arrive.
    issues = [
        repo.open_issue(TITLE, BODY, author="other" if n == 5 * PARTITIONS else "flooder")
        for n in range(5 * PARTITIONS + 1)
    ]
    openings = github.take_deliveries()[::PARTITIONS]
    first, *flooded, others = issues[::PARTITIONS]
    for number in range(30):
        first.edit(body=f"{BODY}\n{number}")
    edits = github.take_deliveries()
    gate = github.hold(path=f"/issues/{first.number}$")
    server.send(openings[0])
    wait_for(lambda: gate.held)
    server.send(*edits, *openings[1:])
    gate.open()
    server.settle()

    assert others.answers[0].id < min(issue.answers[0].id for issue in flooded)
    assert server.log.count(f"{first.ref}: ") <= 3
    assert len(first.answers) == 1
