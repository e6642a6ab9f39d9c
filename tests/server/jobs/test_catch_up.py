"""Catch-up finds what was never delivered, and floods no one."""

import re
from datetime import UTC, datetime, timedelta

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from tests.support.server import report, wait_for
from tests.triage.reports import CONFIG

OFTEN = {"TRIAGE_CATCH_UP_SECONDS": 0.2}
TITLE, BODY = "训练报错", report("evaluator")


def ago(**time):
    return (datetime.now(UTC) - timedelta(**time)).isoformat()


def test_service_starts_with_the_first_delivered_opening(start, github, repo, database_url):
    older = repo.open_issue(TITLE, BODY, age=timedelta(hours=1))
    commanded = repo.open_issue(TITLE, BODY, age=timedelta(days=30))
    commanded.close()
    commanded.comment("/diagnose")
    github.take_deliveries()
    server = start(DATABASE_URL=database_url, **OFTEN)
    server.scan()
    assert (len(older.answers), len(commanded.answers)) == (0, 1)

    first = repo.open_issue(TITLE, BODY)
    older.edit(body=report("gradient-clip"))
    server.send(*github.take_deliveries())
    missed = repo.open_issue(TITLE, BODY)
    wait_for(lambda: missed.answers)
    server.scan()
    assert [len(issue.answers) for issue in (older, commanded, first, missed)] == [0, 1, 1, 1]


def test_a_token_finds_at_start_what_it_missed_in_a_repository_seen_in_deliveries(start, github, repo):
    server = start(credentials="token")
    repo.open_issue(TITLE, BODY)
    server.send(*github.take_deliveries())
    server.settle()
    assert server.stop() == 0

    missed = repo.open_issue(TITLE, BODY)
    start(credentials="token")
    wait_for(lambda: missed.answers)
    assert len(missed.answers) == 1


def test_a_dry_run_shows_its_plans_and_starts_no_service(start, github, repo, catalog):
    older = repo.open_issue(TITLE, BODY, age=timedelta(hours=1))
    github.take_deliveries()
    server = start(TRIAGE_MODE="dry-run", **OFTEN)
    unseen = repo.open_issue(TITLE, BODY)
    server.send(*github.take_deliveries())
    server.settle()
    assert f"{unseen.ref}: dry run, would " in server.log
    assert "triage/tensor-not-initialized" in server.log
    assert diagnose(read_report(TITLE, BODY), catalog).reply.splitlines()[0] in server.log

    for issue in (older, unseen):
        issue.edit(body=report("gradient-clip"))
    server.send(*github.take_deliveries())
    server.scan()
    assert "gradient-clip" in server.log
    assert f"{older.ref}: dry run" not in server.log
    assert not github.writes
    assert "TRIAGE_MODE is dry-run" in server.log
    assert server.get("/healthz").json()["mode"] == "dry-run"
    server.kill()
    start(**OFTEN).scan()
    assert not unseen.answers


def test_a_refused_or_broken_config_writes_nothing_and_the_log_says_why(start, github, repo):
    refused = github.repository("PaddlePaddle/Refused")
    github.fail("403", path="/Refused/contents/", times=None)
    repo.files[CONFIG] = 'mode = "dry-run"\nlables = false'
    server = start()
    for each in (repo, refused):
        each.open_issue(TITLE, BODY).comment("/diagnose")
    server.send(*github.take_deliveries())
    server.settle()
    assert github.writes == []
    assert "TRIAGE_MODE is reply" in server.log
    assert re.search(f"{repo.name}.*lables", server.log)
    assert re.search(f"{refused.name}.*403", server.log)


def test_triage_since_reaches_back_three_days_at_most_and_a_dry_run_does_not_use_it_up(start, repo):
    issues = [repo.open_issue(TITLE, BODY, age=timedelta(days=days)) for days in (4, 2, 0.5)]
    for settings, answers in [
        ({"TRIAGE_SINCE": ago(days=1)}, [0, 0, 1]),
        ({"TRIAGE_SINCE": (earlier := ago(days=10)), "TRIAGE_MODE": "dry-run"}, [0, 0, 1]),
        ({"TRIAGE_SINCE": earlier}, [0, 1, 1]),
    ]:
        server = start(**settings, **OFTEN)
        server.scan()
        server.kill()
        assert [len(issue.answers) for issue in issues] == answers


def test_triage_repositories_shuts_out_all_others(start, github, repo):
    other = github.repository("PaddlePaddle/Other")
    server = start(credentials="token", TRIAGE_REPOSITORIES=repo.name.upper(), TRIAGE_SINCE=ago(hours=1), **OFTEN)
    shut_out = other.open_issue(TITLE, BODY)
    assert server.send(*github.take_deliveries()) == [200]
    missed = repo.open_issue(TITLE, BODY)
    wait_for(lambda: missed.answers)
    server.scan()
    assert (len(shut_out.answers), len(missed.answers)) == (0, 1)


def test_a_renamed_repository_keeps_its_service(start, github, repo):
    server = start(credentials="token", **OFTEN)
    first = repo.open_issue(TITLE, BODY)
    under_the_old_name = github.take_deliveries()
    repo.rename("PaddlePaddle/Renamed")
    server.send(*under_the_old_name)
    missed = repo.open_issue(TITLE, BODY)
    wait_for(lambda: first.answers and missed.answers)
    server.scan()
    assert (len(first.answers), len(missed.answers)) == (1, 1)


def test_a_repository_that_fails_keeps_its_place_and_holds_up_no_other(start, github, repo):
    other = github.repository("PaddlePaddle/Other")
    held, served = (each.open_issue(TITLE, BODY, age=timedelta(minutes=30)) for each in (repo, other))
    github.fail("500", path=f"/{repo.name}/issues", times=None)
    server = start(TRIAGE_SINCE=ago(hours=1), **OFTEN)
    wait_for(lambda: served.answers and server.metric("triage_catch_up_scans_total", result="failed") >= 2)
    assert not held.answers
    github.heal()
    wait_for(lambda: held.answers)


def test_a_failing_list_of_comments_does_not_lose_the_issues_found(start, github, repo):
    missed = repo.open_issue(TITLE, BODY, age=timedelta(minutes=30))
    commanded = repo.open_issue(TITLE, BODY, age=timedelta(days=30))
    commanded.comment("/diagnose", age=timedelta(minutes=30))
    github.fail("502", method="GET", path="/issues/comments$", times=None)
    start(TRIAGE_SINCE=ago(hours=1), **OFTEN)
    wait_for(lambda: missed.answers)
    assert not commanded.answers
    github.heal()
    wait_for(lambda: commanded.answers)
