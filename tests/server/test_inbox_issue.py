"""The inbox on GitHub, as the scheduled Action and the server keep it."""

import re
from datetime import timedelta

import pytest

from tests.cli.replay.history import crash
from tests.support.indexed import Commands
from tests.support.server import wait_for
from tests.triage.reports import CONFIG, KNOWN

pytestmark = pytest.mark.usefixtures("graphql")
RISING, INBOX = "A problem is rising", "The maintainer's inbox"


@pytest.fixture
def inbox(repo):
    repo.files[CONFIG] = "inbox_issue = 1"
    return repo.open_issue("Triage dashboard", "The bot keeps its list here.", "maintainer")


@pytest.fixture
def commands(github, sqlite_url, tmp_path):
    return Commands(github, sqlite_url, tmp_path, "actions")


@pytest.fixture
def schedule(repo, commands, tmp_path):
    """A scheduled run. Each index folder is a database of its own."""

    def run(index="index", exit_code=0, **variables):
        arguments = "--event-name", "schedule", "--event-path", "none", "--index", tmp_path / index
        result = commands.run("action", *arguments, GITHUB_REPOSITORY=repo.name, **variables)
        assert result.exit_code == exit_code, result.output
        return result.output

    return run


def report(repo, times=3, key="glyph_atlas_rows", title="Export stops"):
    for _ in range(times):
        repo.open_issue(title, crash(f"KeyError: '{key}'"), f"user{repo.next_number()}", timedelta(days=5))


def kinds(issue):
    return [next(kind for kind in (RISING, INBOX) if kind in comment.body) for comment in issue.answers]


def pass_an_hour(issue):
    for comment in issue.comments:
        comment.created_at -= timedelta(minutes=61)
        comment.updated_at -= timedelta(minutes=61)


def test_one_comment_is_edited_at_most_once_an_hour_and_only_if_it_changed(github, repo, inbox, schedule):
    report(repo, 1)
    schedule()
    (comment,) = inbox.answers
    assert ("issues/2)" in comment.body, "issues/1)" in comment.body) == (True, False)
    pass_an_hour(inbox)
    schedule()
    assert len(github.writes) == 1
    report(repo, 1)
    schedule()
    assert (inbox.answers, "issues/3)" in comment.body) == ([comment], True)
    repo.open_issue("How do I train?", "")
    schedule()
    assert len(github.writes) == 2


def test_a_rising_problem_is_announced_once_though_it_grows_and_the_database_is_lost(repo, inbox, schedule):
    report(repo)
    schedule()
    assert kinds(inbox) == [RISING, INBOX]
    report(repo, 2)
    pass_an_hour(inbox)
    schedule("another")
    assert kinds(inbox) == [RISING, INBOX]
    inbox.answers[0].delete()
    report(repo, key="kerning_pair_table")
    schedule()
    assert (kinds(inbox), "kerning_pair_table" in inbox.answers[1].body) == ([INBOX, RISING], True)


def test_a_write_that_landed_despite_a_502_is_not_repeated(github, repo, inbox, schedule):
    report(repo)
    github.fail("502", method="POST", path="/comments", after=True)
    assert "waits for the next run" in schedule()
    schedule()
    assert kinds(inbox) == [RISING, INBOX]


def test_of_two_processes_comments_one_stays(github, repo, inbox, schedule):
    def post_it_first(call):
        if call.method == "POST" and call.path.endswith("/comments"):
            inbox.comment(call.body["body"], "github-actions[bot]")

    report(repo)
    github.on_call = post_it_first
    schedule()
    assert kinds(inbox) == [RISING, INBOX]


def test_a_strangers_copy_of_an_announcement_silences_nothing(repo, inbox, schedule):
    report(repo)
    schedule()
    for comment in inbox.comments:
        comment.author = "stranger"
    schedule()
    assert kinds(inbox) == [RISING, INBOX]


def test_it_mentions_no_one_leaves_no_note_and_fits_a_comment(github, schedule, repo, inbox):
    repo.rename("a" * 39 + "/" + "b" * 100)
    repo.files[CONFIG] += '\nlanguage = "both"'
    title = "@maintainer #2 https://github.com/acme/ocr/issues/2 <img src=x> [a](b) " + "长" * 180
    for number in range(12):
        report(repo, 9, f"@team #3 {'klmnopqrstuv'[number] * 9}_table", title)
    schedule()
    assert "维护者收件箱" in inbox.answers[-1].body
    assert INBOX in inbox.answers[-1].body
    for comment in inbox.answers:
        assert len(comment.body.encode()) < 65_536
        assert not re.search(r"@|#\d|//github\.com|<img|\[a\]", re.sub(r"`[^`\n]*`", "", comment.body))


@pytest.mark.parametrize(("config", "title"), [('language = "zh"', "Inbox"), ("", "机器人整理的待办问题列表")])
def test_it_speaks_the_configs_language_or_else_that_of_its_issue(repo, inbox, schedule, config, title):
    repo.files[CONFIG] += f"\n{config}"
    inbox.edit(title=title, body="")
    schedule()
    assert "目前没有需要处理的事项" in inbox.answers[0].body


@pytest.mark.parametrize(
    ("config", "mode", "says_so"),
    [
        ("", "reply", False),
        ('inbox_issue = 1\nmode = "dry-run"', "reply", True),
        ('inbox_issue = 1\nmode = "reply"', "dry-run", True),
        ("inbox_issue = 1\nlangauge = 1", "reply", False),
        ("inbox_issue = true", "reply", False),
    ],
)
def test_it_writes_only_with_the_key_in_a_sound_and_live_config(github, repo, inbox, schedule, config, mode, says_so):
    repo.files[CONFIG] = config
    report(repo)
    assert ("dry run, would comment" in schedule(TRIAGE_MODE=mode), github.writes) == (says_so, [])


def test_a_config_that_cannot_be_read_writes_nothing(github, inbox, schedule):
    github.fail("403", path="/contents/", times=None)
    schedule()
    assert github.writes == []


@pytest.mark.parametrize(("deed", "word"), [("delete", "missing"), ("lock", "locked"), ("close", "closed")])
def test_an_unusable_issue_is_named_in_the_log_and_by_check(github, repo, inbox, schedule, commands, deed, word):
    getattr(inbox, deed)()
    assert f"inbox_issue = 1 is {word}" in schedule()
    checked = commands.run("check", TRIAGE_REPOSITORIES=repo.name, **github.environment("token"))
    assert (f"inbox_issue = 1 is {word}" in checked.output, checked.exit_code, github.writes) == (True, 1, [])


def test_a_job_that_may_not_write_fails_with_advice(github, inbox, schedule):
    github.permissions["issues"] = "read"
    assert "issues: write" in schedule(exit_code=1)


def test_the_server_keeps_it_through_a_restart_and_does_not_triage_it(github, repo, start, database_url):
    repo.files[CONFIG] = "inbox_issue = 1"
    inbox = repo.open_issue(*KNOWN)
    inbox.comment("/diagnose")
    deliveries = github.take_deliveries()
    report(repo)
    for _ in range(2):
        server = start(DATABASE_URL=database_url)
        server.send(*deliveries)
        wait_for(lambda server=server: server.metric("triage_syncs_total", result="done"))
        server.settle()
        assert (len(inbox.answers), inbox.labels) == (2, [])
        server.stop()


def test_the_server_says_once_that_the_issue_is_closed(repo, inbox, start):
    inbox.close()
    server = start(TRIAGE_CATCH_UP_SECONDS=1)
    wait_for(lambda: server.metric("triage_syncs_total", result="done") >= 2)
    assert server.log.count("inbox_issue = 1 is closed") == 1
