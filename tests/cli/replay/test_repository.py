"""`paddle-triage replay OWNER/REPO`, against the stand-in GitHub."""

import pytest
import rtoml

from bot.report.reader import read_report
from tests.cli.replay.history import HISTORY, lines_of, run
from tests.support.standin import StandIn

NO_CREDENTIALS = {"GITHUB_TOKEN": None, "GITHUB_APP_ID": None, "GITHUB_PRIVATE_KEY": None}


@pytest.fixture
def github():
    with StandIn() as github:
        for record in HISTORY:
            github.repository("acme/ocr").open_issue(record["title"], record["body"])
        yield github
        assert github.writes == []


def run_on(github, *arguments, credentials=None):
    return run(*arguments, env=NO_CREDENTIALS | (credentials or {}) | {"GITHUB_API_URL": github.url})


@pytest.mark.parametrize("signed_in", [False, True])
def test_the_newest_issues_are_read(github, signed_in):
    credentials = github.environment("token") if signed_in else None
    result = run_on(github, "replay", "acme/ocr", "--limit", 5, "--json", credentials=credentials)
    assert result.exit_code == 0
    assert [(line["number"], line["result"]) for line in lines_of(result)] == [
        (7, "other"),
        *((number, "unknown-error") for number in (6, 5, 4)),
        (3, "asked"),
    ]
    assert "paddle-triage rules new acme/ocr --issue 6" in result.stderr


def test_a_repository_that_is_not_there(github):
    result = run_on(github, "replay", "acme/typo")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no issue could be read from acme/typo" in result.stderr


def test_a_rule_is_drafted_from_a_repositorys_issue(github):
    result = run_on(github, "rules", "new", "acme/ocr", "--issue", 4)
    assert rtoml.loads(result.stdout)["when"] == [{"error": "RuntimeError: the glyph atlas is sealed"}]


def test_what_was_read_before_the_rate_limit_is_kept(github, tmp_path, monkeypatch):
    for number in range(120):
        github.repository("acme/ocr").open_issue(f"Request {number}", "Please add it.")
    assert len(lines_of(run_on(github, "replay", "acme/ocr", "--json"))) == 127

    # The limit strikes once the first page is being read.
    def read_and_spend_the_limit(*arguments):
        github.fail("rate-limit", seconds=1800)
        return read_report(*arguments)

    monkeypatch.setattr("bot.cli.replay.archive.read_report", read_and_spend_the_limit)
    result = run_on(github, "replay", "acme/ocr", "--json", "--html", tmp_path / "report.html")
    assert (result.exit_code, len(lines_of(result))) == (1, 100)
    assert "acme/ocr: GitHub's rate limit is spent" in result.stderr
    assert "This replay is incomplete" in (tmp_path / "report.html").read_text(encoding="utf-8")
