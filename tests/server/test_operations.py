"""Health, metrics, the purge, and a database that goes away."""

import math

from tests.support.server import execute, report, wait_for

TITLE, BODY = "训练报错", report("evaluator")


def test_metrics_count_the_work_and_finished_jobs_are_purged(start, github, repo, database_url):
    server = start(DATABASE_URL=database_url, TRIAGE_PURGE_SECONDS=0.2)
    repo.open_issue(TITLE, BODY)
    server.send(*github.take_deliveries())
    server.settle()
    server.post(b"{}", {})

    assert server.get("/metrics").headers["Content-Type"].startswith("text/plain")
    assert server.metric("triage_deliveries_total", result="stored") == 1
    assert server.metric("triage_deliveries_total", result="unauthorized") == 1
    assert server.metric("triage_findings_total", family="tensor-not-initialized") == 1
    assert server.metric("triage_time_to_answer_seconds_count") == 1
    wait_for(lambda: server.metric("triage_api_requests_total") == len(github.requests + github.graphql.requests))
    assert server.metric("triage_queue_age_seconds") == 0
    for table in ("workflow_status", "workflow_input"):
        wait_for(lambda table=table: not execute(database_url, f"SELECT 1 FROM {{dbos}}{table}"))


def test_health_fails_when_jobs_wait_and_no_worker_takes_them(start, github, repo, sqlite_url):
    server = start(DATABASE_URL=sqlite_url, TRIAGE_TAKEOVER_SECONDS=0.5)
    assert server.get("/healthz").status_code == 200
    execute(sqlite_url, "DELETE FROM queues")  # DBOS stops serving a queue that it no longer finds.
    repo.open_issue(TITLE, BODY)
    server.send(*github.take_deliveries())
    wait_for(lambda: server.get("/healthz").status_code == 503)
    assert server.get("/healthz").json()["workers"] == "stalled"
    assert server.metric("triage_queue_depth", state="ready") == 1
    assert server.metric("triage_queue_age_seconds") > 3


def test_with_the_database_down_a_delivery_gets_503_and_is_not_lost(start, github, repo, postgres, postgres_url):
    server = start(DATABASE_URL=postgres_url, TRIAGE_CATCH_UP_SECONDS=1, TRIAGE_TAKEOVER_SECONDS=2)
    postgres.stop()
    # The first opening in its repository, so catch-up alone would take it for older than the service.
    refused = repo.open_issue(TITLE, BODY)
    assert server.send(*github.take_deliveries()) == [503]
    never_sent = repo.open_issue(TITLE, BODY)
    assert server.post(b"", {}).status_code == 401
    health = server.get("/healthz")
    assert (health.status_code, health.json()["database"]) == (503, "unreachable")
    assert server.metric("triage_database_up") == 0
    assert math.isnan(server.metric("triage_queue_depth"))

    postgres.start()
    wait_for(lambda: refused.answers and never_sent.answers)
    server.settle()
    assert server.get("/healthz").status_code == 200
    assert (len(refused.answers), len(never_sent.answers)) == (1, 1)


def test_a_job_cut_off_from_the_database_is_settled_afterwards(start, github, repo, postgres, postgres_url):
    server = start(DATABASE_URL=postgres_url, TRIAGE_TAKEOVER_SECONDS=2)
    issue = repo.open_issue(TITLE, BODY)
    gate = github.hold(method="POST", path="/comments$")
    server.send(*github.take_deliveries())
    wait_for(lambda: gate.held)
    postgres.stop()
    gate.open()
    wait_for(lambda: f"{issue.ref}: " in server.log)
    postgres.start()
    server.settle()
    assert len(issue.answers) == 1
    assert server.metric("triage_failed_issues") == 0


def test_sigterm_ends_the_process_while_the_database_is_down(start, github, repo, postgres, postgres_url):
    server = start(DATABASE_URL=postgres_url)
    postgres.stop()
    assert server.stop() == 0
