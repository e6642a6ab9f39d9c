"""The server's index of threads, and its feedback."""

from itertools import count

import pytest

from tests.cli.replay.history import export
from tests.support.indexed import ADVICE, OLD, TWIN, Commands, fill, solved, stored_threads
from tests.support.server import wait_for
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


def loaded(server, threads):
    wait_for(lambda: server.metric("triage_index_threads") == threads)


def answer_to(github, server, repository, report=TWIN, author="newcomer"):
    github.take_deliveries()
    issue = repository.open_issue(*report, author=author)
    deliver(github, server)
    return "\n".join(answer.body for answer in issue.answers)


def test_it_indexes_a_repository_by_itself_and_a_new_issue_costs_no_query(github, repo, start, database_url):
    _, fix = solved(repo)
    server = start(DATABASE_URL=database_url)
    wait_for(lambda: "indexed 1 threads" in server.log)
    loaded(server, 1)
    queries = len(github.graphql.requests)
    assert f"acme/ocr/issues/1#issuecomment-{fix.id}" in answer_to(github, server, repo)
    deliver(github, server)  # Our own comment and label.
    loaded(server, 2)
    assert len(github.graphql.requests) == queries
    assert server.metric("triage_answers", rule="related") == 1


def test_an_answer_does_not_wait_for_the_index(github, repo, start):
    gate = github.hold(path="graphql")
    server = start()
    github.wait_for(lambda: gate.held)
    assert RULE in answer_to(github, server, repo, KNOWN)


def test_events_keep_it_current(github, repo, start, sqlite_url):
    (first, fix), (second, _), (third, _) = solved(repo), solved(repo), solved(repo)
    github.take_deliveries()
    server = start(DATABASE_URL=sqlite_url)
    loaded(server, 3)
    second.delete()
    third.transfer(github.repository("acme/other"))
    # GitHub lists this as no change, so only the event can tell.
    fix.delete()
    first.updated_at = first.created_at
    Discussion(repo, *TWIN).comment(ADVICE, "li").accept()
    deliver(github, server)

    def comments():
        return {number: len(thread.comments) for number, thread in stored_threads(sqlite_url).items()}

    wait_for(lambda: comments() == {1: 1, 4: 1})


def test_the_periodic_sync_finds_what_no_delivery_told(github, repo, start, sqlite_url):
    (_, fix), (second, _) = solved(repo), solved(repo)
    server = start(DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    loaded(server, 2)
    second.delete()
    fix.hide()
    loaded(server, 1)
    wait_for(lambda: len(stored_threads(sqlite_url)[1].comments) == 1)
    # Changes are loaded in order, so this one's arrival shows that the hidden comment is gone from memory too.
    repo.open_issue("Note", "", "someone")
    loaded(server, 2)
    answer = answer_to(github, server, repo)
    assert ("issues/1" in answer, "issuecomment" in answer, "issues/2" in answer) == (True, False, False)


def test_after_kill_9_it_goes_on_where_it_was(github, repo, start, sqlite_url):
    fill(repo, 130)
    gates = [github.hold(path="graphql") for _ in range(4)]
    for gate in gates[:3]:
        gate.open()
    server = start(DATABASE_URL=sqlite_url)
    github.wait_for(lambda: gates[3].held, 120)
    server.kill()
    loaded(start(DATABASE_URL=sqlite_url), 130)
    assert github.graphql.operations.count("Issues") == 3


def test_a_spent_graphql_limit_stops_no_answer_and_the_index_resumes(github, repo, start):
    fill(repo, 60)
    github.graphql.remaining, github.graphql.reset_seconds = 3, 3
    server = start()
    wait_for(lambda: "the index waits" in server.log)
    assert RULE in answer_to(github, server, repo, KNOWN)
    github.graphql.remaining = None
    loaded(server, 61)


def test_without_graphql_it_asks_once_and_uses_an_export_that_is_indexed_beside_it(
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
    assert len(github.graphql.requests) == 1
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
    secret_issue, _ = solved(secret)
    repo.files[CONFIG] = 'related_repositories = ["acme/secret", "ACME/public", "acme/absent"]'
    server = start(DATABASE_URL=sqlite_url)
    loaded(server, 2)
    answer = answer_to(github, server, repo)
    assert ("acme/public/issues/1" in answer, "secret" in answer) == (True, False)
    assert "acme/secret/issues/1" in answer_to(github, server, secret)

    loaded(server, 4)
    public.make_private()
    secret_issue.delete()  # Its going shows that the event before it has been taken in.
    deliver(github, server)
    loaded(server, 3)
    assert "acme/public" not in answer_to(github, server, repo, author="another")


def test_a_related_repository_that_is_not_served_is_indexed_while_it_is_public(github, repo, start):
    sibling = github.repository("other/sibling", installation=None)
    solved(sibling)
    repo.files[CONFIG] = 'related_repositories = ["other/sibling"]'
    server = start(TRIAGE_CATCH_UP_SECONDS=0.2)
    loaded(server, 1)
    sibling.private = True
    loaded(server, 0)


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


@pytest.mark.parametrize(("credentials", "fate"), [("token", "deleted"), ("app", "deleted"), ("app", "uninstalled")])
def test_a_repository_that_is_gone_is_dropped_until_it_returns(github, repo, start, sqlite_url, credentials, fate):
    github.repository("acme/other")
    solved(repo)
    server = start(credentials=credentials, DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    answer_to(github, server, repo, KNOWN)
    loaded(server, 2)
    if fate == "deleted":
        repo.delete()
    else:
        repo.installation = None
    wait_for(lambda: "acme/ocr: dropped" in server.log)
    loaded(server, 0)
    assert stored_threads(sqlite_url) == {}
    assert server.metric("triage_catch_up_scans_total", result="failed") == 0

    github.by_id[repo.id] = github.repositories["acme/ocr"] = repo
    repo.installation = 1
    assert RULE in answer_to(github, server, repo, KNOWN)
    loaded(server, 3)


def test_a_sync_that_is_under_way_does_not_bring_a_dropped_index_back(github, repo, start, sqlite_url):
    github.repository("acme/other")
    solved(repo)
    gates = [github.hold(path="graphql") for _ in range(2)]
    server = start(credentials="app", DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    github.wait_for(lambda: all(gate.held for gate in gates))
    repo.installation = None
    wait_for(lambda: "acme/ocr: dropped" in server.log)
    for gate in gates:
        gate.open()
    wait_for(lambda: "acme/ocr: indexed" in server.log)
    wait_for(lambda: stored_threads(sqlite_url) == {})
    loaded(server, 0)


def test_a_sync_that_lost_its_database_is_soon_run_again(github, repo, start, postgres):
    solved(repo)
    gate = github.hold(path="graphql")
    server = start(DATABASE_URL=postgres.new_database(), TRIAGE_TAKEOVER_SECONDS=3)
    github.wait_for(lambda: gate.held)
    postgres.stop()
    gate.open()
    wait_for(lambda: gate.passed and "index cannot use the database" in server.log)
    postgres.start()
    wait_for(lambda: "indexed 1 threads" in server.log)


def test_a_scan_that_fails_for_another_reason_drops_nothing(github, repo, start):
    repo.open_issue(*TWIN, age=OLD)
    github.fail("404", path="/issues$", times=None)
    server = start(TRIAGE_CATCH_UP_SECONDS=0.2)
    wait_for(lambda: server.metric("triage_catch_up_scans_total", result="failed") >= 3)
    loaded(server, 1)
    assert "dropped" not in server.log
