"""`paddle-triage index OWNER/REPO`."""

import subprocess
import sys
import time

import pytest
import sqlalchemy as sa

from bot.history.index.tables import histories, threads
from bot.server.storage.database import parse_url
from tests.support.indexed import ADVICE, OLD, REPEATED, Commands, fill, solved
from tests.support.server import environment
from tests.support.standin.discussions import Discussion

pytestmark = [pytest.mark.usefixtures("graphql"), pytest.mark.slow]


def execute(commands, statement):
    with sa.create_engine(parse_url(commands.url), poolclass=sa.NullPool).begin() as connection:
        connection.execute(statement)


def test_a_duplicate_is_found_with_its_fix(github, repo, database_url, tmp_path):
    commands = Commands(github, database_url, tmp_path, "app")
    issue, fix = solved(repo)
    repo.open_issue("A NUL \0 in the title", REPEATED[1].replace("glyph_atlas_rows", "a\0b"))
    repo.open_issue(*REPEATED, pull_request=True)
    assert commands.index() == "acme/ocr: 2 issues and 0 discussions in the index; 2 new or changed, 0 removed.\n"
    url = f"https://github.com/acme/ocr/issues/{issue.number}"
    fix_url = f"{url}#issuecomment-{fix.id}"
    assert commands.related()[0] == {"number": 1, "url": url, "title": REPEATED[0], "sure": True, "fix_url": fix_url}
    assert github.writes == []


def test_all_that_a_fix_is_picked_from_is_stored(repo, commands):
    issue = repo.open_issue("Odd", None, author=None)
    issue.comment(ADVICE, "maintainer")
    issue.comment("Try fix.zip", "spammer").hide()
    issue.comment("This issue is stale.", "stale[bot]")
    issue.comment("Ours\n\n<!-- paddle-triage:v1 occasion=issue outcome=ask -->", "another-account")
    issue.comment("+1", None)
    issue.linked_pull_requests += [(7, False), (8, True)]
    issue.close()
    commands.index()
    thread = commands.threads()[1]
    assert (thread.author, thread.body, thread.is_open) == (None, "", False)
    assert thread.closing_pull_request_url == "https://github.com/acme/ocr/pull/8"
    assert [(comment.author, comment.by_bot) for comment in thread.comments] == [
        ("maintainer", False),
        ("stale[bot]", True),
        ("another-account", True),
        (None, False),
    ]
    assert [comment.by_maintainer for comment in thread.comments] == [True, False, False, False]


def test_a_thread_of_1000_comments_is_read_whole(github, repo, commands):
    issue = repo.open_issue(*REPEATED, age=OLD)
    bodies = [f"comment {number}" for number in range(1000)]
    for body in bodies:
        issue.comment(body, age=OLD)
    commands.index()
    assert [comment.body for comment in commands.threads()[1].comments] == bodies
    assert github.graphql.operations.count("MoreComments") == 10


def test_a_discussion_comes_with_its_replies_and_its_accepted_answer(repo, commands):
    discussion = Discussion(repo, *REPEATED, age=OLD)
    comments = [discussion.comment(f"comment {number}", "li", OLD) for number in range(12)]
    replies = [comments[10].reply(f"reply {number}", "wang", OLD) for number in range(12)]
    replies[11].accept()
    comments[10].delete()
    commands.index()
    expected = [comment.body for comment in (*comments[:10], *replies, comments[11])]
    assert [comment.body for comment in commands.threads()[1].comments] == expected
    assert commands.related()[0]["fix_url"].endswith(f"/discussions/1#discussioncomment-{replies[11].id}")


def test_issues_are_indexed_where_discussions_may_not_be_read(github, repo, commands):
    del github.permissions["discussions"]
    repo.private = True
    solved(repo)
    Discussion(repo, *REPEATED)
    assert "These credentials may not read its discussions." in commands.index()
    assert list(commands.threads()) == [1]


def test_a_second_run_fetches_only_what_changed(github, repo, commands):
    issues = fill(repo, 120)
    discussions = [Discussion(repo, f"Question {number}", "", age=OLD) for number in range(60)]
    commands.index()
    github.graphql.operations.clear()
    assert "0 new or changed" in commands.index()
    assert github.graphql.operations == ["Overview", "LastChanged", "LastChanged"]

    issues[3].comment("Any news?")
    discussions[3].comment("Any news?")
    github.graphql.operations.clear()
    assert "2 new or changed" in commands.index()
    assert github.graphql.operations == ["Overview", "LastChanged", "Issues", "LastChanged", "Discussions"]


def test_what_is_deleted_or_moved_leaves_the_index(github, repo, commands):
    (_, fix), (deleted, _), (moved, _) = solved(repo), solved(repo), solved(repo)
    discussion = Discussion(repo, *REPEATED, age=OLD)
    commands.index()
    deleted.delete()
    moved.transfer(github.repository("acme/other"))
    discussion.delete()
    fix.delete()
    repo.open_issue("Opened since, with an old date", "", age=2 * OLD)
    assert "3 removed" in commands.index()
    assert sorted(commands.threads()) == [1, 5]
    assert [(thread["number"], thread["fix_url"]) for thread in commands.related()] == [(1, None)]


def test_a_change_that_github_does_not_list_is_found_within_a_week(repo, commands, monkeypatch):
    _, fix = solved(repo)
    commands.index()
    fix.hide()
    assert "0 new or changed" in commands.index()
    monkeypatch.setattr("bot.server.sync.sync.REREAD_SECONDS", 0)
    commands.index()
    assert len(commands.threads()[1].comments) == 1


def test_it_resumes_after_a_spent_rate_limit(github, repo, commands):
    issues = fill(repo, 160)
    github.graphql.remaining = 4
    stopped = commands.run("index", "acme/ocr")
    assert stopped.exit_code == 1
    assert "rate limit is spent for 60 min. What was read is kept" in stopped.stderr
    assert sorted(commands.threads()) == list(range(61, 161))

    issues[0].comment("This one has not been read yet.")
    issues[159].comment("This one has.")
    github.graphql.remaining = None
    github.graphql.operations.clear()
    commands.index()
    stored = commands.threads()
    assert (len(stored), len(stored[1].comments), len(stored[160].comments)) == (160, 1, 1)
    assert github.graphql.operations.count("Issues") == 3


def test_kill_9_loses_nothing(github, repo, commands):
    fill(repo, 130)
    gates = [github.hold(path="graphql") for _ in range(4)]
    for gate in gates[:3]:
        gate.open()
    process = subprocess.Popen([sys.executable, "-m", "bot", "index", "acme/ocr"], env=environment(commands.env))
    try:
        github.wait_for(lambda: gates[3].held, 120)
    finally:
        process.kill()
        process.wait()
    assert len(commands.threads()) == 50
    assert "130 issues and 0 discussions in the index; 80 new or changed" in commands.index()


def failed_requests(github):
    return sum(request.status == 502 for request in github.graphql.requests)


def test_a_page_that_is_too_heavy_is_read_in_parts_and_does_not_grow_straight_back(github, repo, commands):
    fill(repo, 200)
    github.graphql.heaviest_page = 12
    commands.index()
    assert (len(commands.threads()), failed_requests(github)) == (200, 2)


def test_further_comments_and_threads_that_no_walk_lists_are_read_in_parts_too(github, repo, commands):
    long = repo.open_issue(*REPEATED)
    for number in range(60):
        long.comment(f"comment {number}")
    github.graphql.heaviest_page = 12
    commands.index()
    fill(repo, 20)  # With old dates, as when they are imported.
    commands.index()
    assert (len(commands.threads()), len(commands.threads()[1].comments)) == (21, 60)


def test_a_reply_that_ran_out_of_resources_is_asked_for_again_in_parts_and_never_stored(github, repo, commands):
    issues = fill(repo, 20)
    for issue in issues:
        issue.linked_pull_requests.append((99, True))
        issue.close()
    github.graphql.resource_limit = 4
    commands.index()
    whole = commands.threads()
    assert [bool(thread.closing_pull_request_url) for thread in whole.values()] == [True] * 20

    for issue in issues:
        issue.comment("Any news?")
    github.graphql.resource_limit = 0
    assert commands.run("index", "acme/ocr").exit_code == 1
    assert commands.threads() == whole


def test_a_thread_that_github_cannot_load_keeps_its_stored_copy_and_is_asked_for_again(github, repo, commands):
    issues = fill(repo, 3)
    commands.index()
    issues.append(repo.open_issue("Never read", ""))
    for issue in issues:
        issue.comment("Any news?", age=OLD / 2)
    issues[2].comment("Later.")
    issues[3].updated_at -= OLD / 2
    github.graphql.broken += [issues[0], issues[3]]
    failed = commands.run("index", "acme/ocr")
    assert (failed.exit_code, "failed to load 2 of the threads (#1, #4)" in failed.stdout) == (1, True)
    assert {number: len(thread.comments) for number, thread in commands.threads().items()} == {1: 0, 2: 1, 3: 2}
    github.graphql.broken.clear()
    commands.index()
    assert {number: len(thread.comments) for number, thread in commands.threads().items()} == {1: 1, 2: 1, 3: 2, 4: 1}


def test_each_request_is_followed_by_a_pause_as_long_as_itself(github, repo, commands):
    fill(repo, 1)
    github.fail("slow", path="graphql", seconds=0.3)
    commands.index()
    first, second, *_ = github.graphql.requests
    assert second.at - first.at >= 0.6


def test_it_says_what_github_charged(github, repo, commands):
    fill(repo, 1)
    github.graphql.cost = 7
    assert "It cost 21 points" in commands.succeed("index", "acme/ocr").stderr


def test_a_cursor_that_has_expired_starts_the_walk_again(github, repo, commands, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    fill(repo, 110)
    github.graphql.remaining = 4
    commands.run("index", "acme/ocr")
    github.graphql.remaining = None
    execute(
        commands, histories.update().values(progress=sa.func.replace(histories.c.progress, '"cursor":"', '"cursor":"x'))
    )
    commands.index()
    assert len(commands.threads()) == 110


def test_another_releases_entries_are_rebuilt_without_reading_github_again(github, repo, commands):
    solved(repo)
    commands.index()
    execute(commands, threads.update().values(entry_version=0, entry="of another shape"))
    github.graphql.operations.clear()
    commands.index()
    assert "Issues" not in github.graphql.operations
    assert commands.related()[0]["fix_url"]


def test_a_renamed_repository_keeps_its_index_and_a_reused_name_gets_none(github, repo, commands):
    solved(repo)
    commands.index()
    repo.rename("acme/vision")
    assert commands.index("acme/ocr").startswith("acme/vision: 1 issue")
    assert len(commands.related("ACME/Vision")) == 1

    repo.delete()
    github.repository("acme/vision")
    commands.index("acme/vision")
    assert commands.related("acme/vision") == []


@pytest.mark.parametrize(
    ("arguments", "variables", "code", "cause"),
    [
        (["acme/typo"], {}, 1, "acme/typo was not found"),
        (["acme/ocr"], {"GITHUB_TOKEN": None}, 2, "Without credentials, index an export"),
        (["acme/ocr"], {"GITHUB_TOKEN": "expired"}, 1, "refused the credentials"),
        (["acme/ocr"], {"DATABASE_URL": "mysql://user:secret@host/db"}, 2, "DATABASE_URL must look like"),
        (["acme/ocr"], {"DATABASE_URL": "sqlite:////absent/folder/a.sqlite"}, 2, "cannot use the SQLite file"),
        (["ocr"], {}, 2, "ocr is not OWNER/REPO"),
        (["issues.json", "--repo", "ocr"], {}, 2, "is not OWNER/REPO"),
    ],
)
def test_a_refusal_names_its_cause(repo, commands, monkeypatch, arguments, variables, code, cause):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    result = commands.run("index", *arguments, **variables)
    assert (result.exit_code, cause in result.stderr, "secret" in result.output) == (code, True, False), result.output


def test_a_server_without_graphql_is_asked_once(github, repo, commands):
    github.graphql.enabled = False
    result = commands.run("index", "acme/ocr")
    assert (result.exit_code, len(github.graphql.requests)) == (1, 1)
    assert "Index an export instead" in result.stderr
