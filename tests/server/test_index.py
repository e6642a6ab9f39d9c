"""The server's index of threads, and its feedback."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest

from tests.cli.replay.history import crash, export
from tests.support.indexed import ADVICE, OLD, REPEATED, Commands, fill, rows, solved, stored_threads
from tests.support.server import execute, wait_for
from tests.support.standin.discussions import Discussion
from tests.triage.reports import CONFIG, KNOWN

pytestmark = pytest.mark.usefixtures("graphql")
RULE = "evaluator-not-reset"


@pytest.fixture
def repo(github):
    return github.repository("acme/ocr")


def deliver(github, server):
    """Send what has happened, and wait for the jobs."""
    server.send(*github.take_deliveries())
    server.settle()


def indexed(server, threads):
    wait_for(lambda: server.metric("triage_index_threads") == threads)


def answer_to(github, server, repository, report=REPEATED, author="newcomer"):
    github.take_deliveries()
    issue = repository.open_issue(*report, author=author)
    deliver(github, server)
    return "\n".join(answer.body for answer in issue.answers)


def test_it_indexes_a_repository_by_itself_and_a_new_issue_costs_one_query(github, repo, start, database_url):
    _, fix = solved(repo)
    server = start(DATABASE_URL=database_url)
    wait_for(lambda: "indexed 1 threads" in server.log)
    indexed(server, 1)
    github.graphql.operations.clear()
    assert f"acme/ocr/issues/1#issuecomment-{fix.id}" in answer_to(github, server, repo)
    deliver(github, server)  # Our own comment and label.
    indexed(server, 2)
    assert github.graphql.operations == ["ThreadsByNumber"]  # The check of the link.
    assert server.metric("triage_answers", rule="related") == 1


def test_with_a_model_it_indexes_the_docs_too(github, repo, start, database_url):
    repo.files["docs/speed.md"] = "# Speed\nCall warmup once."
    start(DATABASE_URL=database_url, TRIAGE_MODEL_URL=f"{github.url}/model", TRIAGE_MODEL="any")
    wait_for(lambda: rows(database_url, "SELECT path FROM triage_sections") == [("docs/speed.md",)])


def test_an_answer_does_not_wait_for_the_index(github, repo, start):
    gate = github.hold(path="graphql")
    server = start()
    github.wait_for(lambda: gate.held)
    assert RULE in answer_to(github, server, repo, KNOWN)


def test_an_issue_that_arrives_at_a_restart_gets_its_links_and_is_found_by_the_next(github, repo, start, database_url):
    _, fix = solved(repo)
    server = start(DATABASE_URL=database_url)
    wait_for(lambda: server.metric("triage_syncs_total", result="done"))
    server.stop()  # A sync that is cut off would be resumed beside the next, and only one is held below.
    github.take_deliveries()
    missed = repo.open_issue(*REPEATED, author="early")
    github.graphql.operations.clear()
    github.hold(path="graphql")  # The sync is stuck at its first request, so only what was stored can serve.
    server = start(DATABASE_URL=database_url, TRIAGE_TAKEOVER_SECONDS=3600)
    deliver(github, server)
    assert f"acme/ocr/issues/1#issuecomment-{fix.id}" in missed.answers[0].body

    new = "Reader stops with KeyError", crash("KeyError: 'kerning_pair_table'")
    answer_to(github, server, repo, new, "first")
    assert "acme/ocr/issues/3" in answer_to(github, server, repo, new, "second")
    assert "Issues" not in github.graphql.operations


def test_what_is_deleted_is_gone_by_the_time_that_its_delivery_is_answered(github, repo, start, sqlite_url):
    (_, fix), (second, _), (third, _) = solved(repo), solved(repo), solved(repo)
    discussion = Discussion(repo, *REPEATED)
    remark = discussion.comment(ADVICE, "li")
    github.take_deliveries()
    server = start(DATABASE_URL=sqlite_url)
    indexed(server, 4)
    second.delete()
    third.emit("transferred", "maintainer")
    third.transfer(github.repository("acme/other"))
    fix.delete()
    remark.delete()
    server.send(*github.take_deliveries())
    assert {number: len(thread.comments) for number, thread in stored_threads(sqlite_url).items()} == {1: 1, 4: 0}


def test_a_deletion_that_finds_the_database_locked_fails_health_and_is_stored_later(github, repo, start, sqlite_url):
    _, fix = solved(repo)
    github.take_deliveries()
    server = start(DATABASE_URL=sqlite_url)
    wait_for(lambda: server.metric("triage_syncs_total", result="done"))
    fix.delete()
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"), timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert server.send(*github.take_deliveries()) == [503]
        assert server.get("/healthz").json()["database"] == "unreachable"
    wait_for(lambda: server.get("/healthz").status_code == 200)
    assert len(stored_threads(sqlite_url)[1].comments) == 1


def test_the_periodic_sync_finds_what_no_delivery_told(github, repo, start, sqlite_url):
    (first, _), (second, _) = solved(repo), solved(repo)
    server = start(DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    indexed(server, 2)
    second.delete()
    first.comment("Any news?")
    indexed(server, 1)
    wait_for(lambda: len(stored_threads(sqlite_url)[1].comments) == 3)


def test_syncs_send_one_request_at_a_time_in_all_processes(github, repo, start, postgres_url):
    github.repository("acme/other")
    gate = github.hold(path="graphql")
    servers = [start(DATABASE_URL=postgres_url, TRIAGE_CATCH_UP_SECONDS=0.2) for _ in range(2)]
    github.wait_for(lambda: gate.held)
    servers[0].scan()
    assert len(github.graphql.requests) == 1
    assert len(execute(postgres_url, "SELECT 1 FROM dbos.workflow_status")) <= 5


def test_after_kill_9_it_goes_on_where_it_was(github, repo, start, sqlite_url):
    fill(repo, 130)
    gates = [github.hold(path="graphql") for _ in range(5)]
    for gate in gates[:4]:
        gate.open()
    server = start(DATABASE_URL=sqlite_url)
    github.wait_for(lambda: gates[4].held, 120)
    server.kill()
    indexed(start(DATABASE_URL=sqlite_url), 130)
    assert github.graphql.operations.count("Issues") == 3


def test_a_spent_graphql_limit_stops_no_answer_and_the_index_resumes(github, repo, start):
    fill(repo, 60)
    github.graphql.remaining, github.graphql.reset_seconds = 3, 2
    server = start(TRIAGE_CATCH_UP_SECONDS=0.5)
    wait_for(lambda: "the index waits" in server.log)
    assert RULE in answer_to(github, server, repo, KNOWN)
    github.graphql.remaining = None
    indexed(server, 61)


def test_without_graphql_it_says_so_once_and_uses_an_export_that_is_indexed_beside_it(
    github, repo, start, sqlite_url, tmp_path
):
    github.graphql.enabled = False
    old, _ = solved(repo)
    server = start(DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    assert RULE in answer_to(github, server, repo, KNOWN)
    commands = Commands(github, sqlite_url, tmp_path)
    commands.succeed("index", export(tmp_path, [github.json.issue(old) | {"html_url": None}]), "--repo", "acme/ocr")
    assert "acme/ocr/issues/1" in answer_to(github, server, repo)
    assert commands.stats()[RULE]["answers"] == 1
    assert server.log.count("not indexed") == 1
    assert "WARNING" not in server.log
    assert "ERROR" not in server.log


def exported(github, sqlite_url, tmp_path, *issues):
    """Index issues with their comments from an export."""
    records = []
    for issue in issues:
        url = f"https://github.com/{issue.repository.name}/issues/{issue.number}"
        comments = [
            github.json.comment(comment) | {"html_url": f"{url}#issuecomment-{comment.id}"}
            for comment in issue.comments
        ]
        records.append(github.json.issue(issue) | {"html_url": url, "comments": comments})
    commands = Commands(github, sqlite_url, tmp_path)
    commands.succeed("index", export(tmp_path, records), "--repo", issues[0].repository.name)


def test_without_graphql_events_keep_an_export_current(github, repo, start, sqlite_url, tmp_path):
    github.graphql.enabled = False
    (first, fix), (second, _) = solved(repo), solved(repo)
    exported(github, sqlite_url, tmp_path, first, second)
    github.take_deliveries()
    server = start(DATABASE_URL=sqlite_url)
    second.delete()
    deliver(github, server)
    wait_for(lambda: list(stored_threads(sqlite_url)) == [1])
    fix.delete()
    first.edit(title="Reworded")
    third = repo.open_issue(*KNOWN)
    deliver(github, server)
    wait_for(lambda: 3 in stored_threads(sqlite_url) and stored_threads(sqlite_url)[1].title == "Reworded")
    assert [comment.body for comment in stored_threads(sqlite_url)[1].comments] == ["That worked, thanks!"]
    exported(github, sqlite_url, tmp_path, third)
    assert len(stored_threads(sqlite_url)[3].comments) == 1


def test_without_graphql_only_a_public_siblings_export_shows(github, repo, start, sqlite_url, tmp_path):
    github.graphql.enabled = False
    secret, public = github.repository("acme/secret"), github.repository("acme/public")
    secret.private = True
    for sibling in (secret, public):
        exported(github, sqlite_url, tmp_path, solved(sibling)[0])
    repo.files[CONFIG] = 'related_repositories = ["acme/secret", "acme/public"]'
    server = start(DATABASE_URL=sqlite_url)
    people = (f"user{number}" for number in count())
    answer = wait_for(lambda: answer_to(github, server, repo, author=next(people)))
    assert ("acme/public/issues/1" in answer, "secret" in answer) == (True, False)


def test_only_a_public_repositorys_threads_show_in_another(github, repo, start, sqlite_url):
    public, secret = github.repository("acme/public"), github.repository("acme/secret")
    secret.private = True
    solved(public)
    solved(secret)
    repo.files[CONFIG] = 'related_repositories = ["acme/secret", "ACME/public", "acme/absent"]'
    server = start(DATABASE_URL=sqlite_url)
    indexed(server, 2)
    answer = answer_to(github, server, repo)
    assert ("acme/public/issues/1" in answer, "secret" in answer) == (True, False)
    assert "acme/secret/issues/1" in answer_to(github, server, secret)

    indexed(server, 4)
    public.make_private()
    deliver(github, server)
    assert "acme/public" not in answer_to(github, server, repo, author="another")


def test_a_related_repository_that_is_not_served_is_indexed_while_it_is_public(github, repo, start):
    sibling = github.repository("other/sibling", installation=None)
    solved(sibling)
    repo.files[CONFIG] = 'related_repositories = ["other/sibling"]'
    server = start(TRIAGE_CATCH_UP_SECONDS=0.2)
    indexed(server, 1)
    sibling.private = True
    indexed(server, 0)


def test_feedback_is_counted_and_mutes_a_rule_until_the_config_says_otherwise(github, repo, start):
    server = start(TRIAGE_CATCH_UP_SECONDS=0.5)
    issues = [repo.open_issue(*KNOWN) for _ in range(3)]
    deliver(github, server)
    issues[0].answers[0].react("+1", "li")
    for issue in issues:
        issue.comment("/diagnose wrong", "maintainer")
    deliver(github, server)
    wait_for(lambda: server.metric("triage_feedback", rule=RULE, verdict="helped") == 1)
    assert server.metric("triage_feedback", rule=RULE, verdict="wrong") == server.metric("triage_answers") == 3
    assert RULE not in answer_to(github, server, repo, KNOWN, "reporter")

    repo.files[CONFIG] = f'enabled_rules = ["{RULE}"]'
    issues[0].comment("/diagnose help", "maintainer")  # A command has the file read again.
    deliver(github, server)
    assert RULE in answer_to(github, server, repo, KNOWN, "reporter")


@pytest.mark.parametrize(("credentials", "fate"), [("token", "deleted"), ("app", "uninstalled")])
def test_a_repository_that_is_gone_is_dropped_until_it_returns(github, repo, start, sqlite_url, credentials, fate):
    github.repository("acme/other")
    solved(repo)
    server = start(credentials=credentials, DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    answer_to(github, server, repo, KNOWN)
    indexed(server, 2)
    if fate == "deleted":
        repo.delete()
    else:
        repo.installation = None
    wait_for(lambda: "acme/ocr: dropped" in server.log)
    indexed(server, 0)
    assert stored_threads(sqlite_url) == {}
    assert server.metric("triage_catch_up_scans_total", result="failed") == 0

    github.by_id[repo.id] = github.repositories["acme/ocr"] = repo
    repo.installation = 1
    assert RULE in answer_to(github, server, repo, KNOWN)
    indexed(server, 3)


def test_a_sync_that_is_under_way_does_not_bring_a_dropped_index_back(github, repo, start, sqlite_url):
    github.repository("acme/other")
    solved(repo)
    gate = github.hold(path="graphql")
    server = start(credentials="app", DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    github.wait_for(lambda: gate.held)
    repo.installation = None
    wait_for(lambda: "acme/ocr: dropped" in server.log)
    gate.open()
    wait_for(lambda: "acme/ocr: indexed" in server.log)
    wait_for(lambda: stored_threads(sqlite_url) == {})
    indexed(server, 0)


def test_a_sync_that_lost_its_database_is_soon_run_again(github, repo, start, postgres):
    solved(repo)
    gate = github.hold(path="graphql")
    server = start(DATABASE_URL=postgres.new_database(), TRIAGE_TAKEOVER_SECONDS=3, TRIAGE_CATCH_UP_SECONDS=1)
    github.wait_for(lambda: gate.held)
    postgres.stop()
    gate.open()
    wait_for(lambda: gate.passed and "indexing failed" in server.log)
    postgres.start()
    wait_for(lambda: "indexed 1 threads" in server.log)


def test_a_scan_that_fails_for_another_reason_drops_nothing(github, repo, start):
    repo.open_issue(*REPEATED, age=OLD)
    github.fail("404", path="/issues$", times=None)
    server = start(TRIAGE_CATCH_UP_SECONDS=0.2)
    wait_for(lambda: server.metric("triage_catch_up_scans_total", result="failed") >= 3)
    indexed(server, 1)
    assert "dropped" not in server.log
