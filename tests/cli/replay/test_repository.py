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


@pytest.mark.parametrize("kind", [None, "token", "app"])
def test_the_newest_issues_are_read(github, kind):
    credentials = kind and github.environment(kind)
    result = run_on(github, "replay", "acme/ocr", "--limit", 5, "--json", credentials=credentials)
    assert result.exit_code == 0
    assert [(line["number"], line["result"]) for line in lines_of(result)] == [
        (7, "other"),
        *((number, "unknown-error") for number in (6, 5, 4)),
        (3, "asked"),
    ]
    assert "paddle-triage rules new acme/ocr --issue 6" in result.stderr


@pytest.mark.parametrize(
    ("fault", "advice"), [("404", "not found"), ("401", "refused the credentials"), ("rate-limit", "30 min, or set")]
)
def test_a_refusal_says_what_to_do(github, monkeypatch, fault, advice):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    github.fail(fault, seconds=1800, times=None)
    result = run_on(github, "replay", "acme/ocr")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no issue could be read from acme/ocr" in result.stderr
    assert advice in result.stderr


def test_a_rule_is_drafted_from_a_repositorys_issue(github):
    result = run_on(github, "rules", "new", "acme/ocr", "--issue", 4)
    assert rtoml.loads(result.stdout)["when"] == [{"error": "RuntimeError: the glyph atlas is sealed"}]


@pytest.fixture
def on_the_first_page(github, monkeypatch):
    """Makes the history two pages long. Takes what is to happen once the first has been fetched."""
    for number in range(120):
        github.repository("acme/ocr").open_issue(f"Request {number}", "Please add it.", pull_request=number == 5)
    events = []

    def read_meanwhile(*arguments):
        while events:
            events.pop()()
        return read_report(*arguments)

    monkeypatch.setattr("bot.cli.replay.archive.read_report", read_meanwhile)
    return events.append


@pytest.mark.slow
def test_a_fault_and_a_new_issue_between_pages_lose_and_repeat_nothing(github, on_the_first_page):
    on_the_first_page(lambda: github.fail("502", path="/issues$"))
    on_the_first_page(lambda: github.repository("acme/ocr").open_issue("Late", ""))
    result = run_on(github, "replay", "acme/ocr", "--json")
    assert [line["number"] for line in lines_of(result)] == [number for number in range(127, 0, -1) if number != 13]
    assert sum(request.path.endswith("/issues") for request in github.requests) == 3


def test_what_was_read_before_the_rate_limit_is_kept(github, tmp_path, on_the_first_page):
    on_the_first_page(lambda: github.fail("rate-limit", seconds=1800))
    result = run_on(github, "replay", "acme/ocr", "--json", "--html", tmp_path / "report.html")
    assert (result.exit_code, len(lines_of(result))) == (1, 100)
    assert "acme/ocr: GitHub's rate limit is spent" in result.stderr
    assert "This replay is incomplete" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_repositorys_own_config_and_rules_hold(github, tmp_path):
    files = github.repository("acme/ocr").files
    files[".github/paddle-triage.toml"] = "asks = false"
    files[".github/paddle-triage/atlas-sealed/family.toml"] = """
        title = { en = "The atlas is sealed", zh = "图集已封存" }
        when = { error = "glyph atlas is sealed" }
        checks = [{ id = "open", en = "Open it.", zh = "打开它。" }]
        examples = { match = ["RuntimeError: the glyph atlas is sealed"], no_match = ["KeyError: 'a'"] }
    """

    def outcomes(*arguments):
        lines = lines_of(run_on(github, "replay", "acme/ocr", "--json", *arguments))
        return {(line["findings"][0]["rule"] if line["findings"] else None, line["outcome"]) for line in lines}

    assert {("atlas-sealed", "answered"), (None, "asked")} & outcomes() == {("atlas-sealed", "answered")}

    files[".github/paddle-triage.toml"] = "asks = no"
    refused = run_on(github, "replay", "acme/ocr")
    assert refused.exit_code == 2
    assert ".github/paddle-triage.toml: is not valid TOML" in refused.stderr

    (tmp_path / "other.toml").touch()
    assert {("atlas-sealed", "answered"), (None, "asked")} <= outcomes("--config", tmp_path / "other.toml")
