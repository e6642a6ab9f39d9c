"""What the bot does where it cannot be sure of a repository's settings."""

import pytest

from bot.github.errors import RetryLater, Transient
from tests.triage.reports import CONFIG, FAMILY, KNOWN, said

pytestmark = pytest.mark.slow

RULES = ".github/paddle-triage"


@pytest.fixture
def issue(github, repo):
    """An issue with work of every kind waiting: an answer, notices, reactions, and a duplicate to delete."""
    issue = repo.open_issue(*KNOWN)
    for _ in range(2):
        issue.comment("Usage\n\n<!-- paddle-triage:v2 occasion=command-1 outcome=usage -->", github.bot_logins[0])
    for command in ("/diagnose help", "/diagnose off", "/diagnose"):
        issue.comment(command, "maintainer")
    return issue


@pytest.mark.parametrize("path", [f"{CONFIG}$", f"{RULES}$", f"{RULES}/atlas$", "/family.toml$"])
def test_nothing_is_written_while_github_refuses_the_config_or_the_rules(github, repo, issue, start, caplog, path):
    repo.files[f"{RULES}/atlas/family.toml"] = ""
    github.fail("403", method="GET", path=path, times=None)
    triage = start()
    assert "Contents" in triage.update(issue.ref, None).summary
    assert (github.writes, triage.is_live(repo.ref)) == ([], False)
    assert "Contents" in caplog.text


def test_a_command_is_answered_once_the_permission_is_granted(github, repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment("/diagnose")
    del github.permissions["contents"]
    assert update(issue).writes == ()
    github.permissions["contents"] = "read"
    update(issue)
    assert issue.labels == [FAMILY]


@pytest.mark.parametrize(
    "content",
    [
        'mode = "dry-run"\nlangauge = "en"',
        "mode = dry-run",
        'mode = "Dry_Run"',
        'mode = "dyr-run"',
        'mode = "试运行"',
        'mdoe = "dry run"',
        "dryrun = true",
        "mode: dry-run",
        "ｍｏｄｅ ＝ “ｄｒｙ－ｒｕｎ”",
        '[labels]\nmode = "dry-run"',
        '[labels]\nmdoe = "dry-run"',
        'mode = "reply"\nmode = "dry-run"',
        'language = "en" # 中文'.encode("gbk"),
        "#" * 70_000,
    ],
    ids=lambda content: ascii(content[:30]),
)
def test_nothing_is_written_while_a_broken_file_may_mean_a_dry_run(github, repo, issue, update, caplog, content):
    repo.files[CONFIG] = content
    assert CONFIG in update(issue).summary
    assert github.writes == []
    assert CONFIG in caplog.text


def test_nothing_is_written_if_the_config_is_a_folder(github, repo, issue, update):
    repo.files[f"{CONFIG}/config.toml"] = ""
    update(issue)
    assert github.writes == []


@pytest.mark.parametrize("mode", ["", 'mode = "reply"\n'])
def test_any_other_broken_file_is_explained_on_command(repo, update, mode):
    repo.files[CONFIG] = f'{mode}langauge = "en"'
    issue = repo.open_issue(*KNOWN)
    assert "did you mean `language`" in update(issue).summary
    issue.comment("/diagnose")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", "broken_config")], [])
    assert "langauge" in issue.answers[0].body
    repo.files[CONFIG] = 'language = "en"'
    issue.comment("/diagnose")
    update(issue)
    assert issue.labels == [FAMILY]


@pytest.mark.parametrize("fault", ["502", "drop", "rate-limit", "secondary-limit"])
@pytest.mark.parametrize("path", [CONFIG, RULES])
def test_a_passing_failure_is_left_to_be_retried(github, repo, start, since, fault, path):
    github.fail(fault, method="GET", path=f"{path}$", times=None)
    with pytest.raises((Transient, RetryLater)):
        start().update(repo.open_issue(*KNOWN).ref, since)
    assert github.writes == []


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_holds_however_its_editor_saved_it(repo, update, encoding, line_end):
    repo.files[CONFIG] = line_end.join(["# 设置", 'language = "en"', 'label_prefix = "自动/"', ""]).encode(encoding)
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert issue.labels == ["自动/tensor-not-initialized"]
    assert "Automatic" in issue.answers[0].body


def test_the_log_names_a_repositorys_mode_when_it_changes(repo, start, caplog):
    caplog.set_level("INFO")
    triage = start()
    for content in ("", "", 'mode = "labels"'):
        repo.files[CONFIG] = content
        triage.policy(repo.ref, fresh=True)
    assert [line for line in caplog.messages if "mode" in line] == [
        f"{repo.name}: mode reply",
        f"{repo.name}: mode labels",
    ]
