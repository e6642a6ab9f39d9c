"""`paddle-triage index EXPORT --repo`, and `diagnose --repo`."""

import json
from pathlib import Path

import pytest

from tests.cli.replay.history import export
from tests.support.indexed import ADVICE, REPEATED, solved
from tests.triage.reports import EVALUATOR, RULE

URL = "https://github.com/acme/ocr/issues/412"
SOLVED = {
    "number": 412,
    "title": REPEATED[0],
    "body": REPEATED[1],
    "author": {"login": "mei"},
    "state": "CLOSED",
    "comments": [
        {"author": {"login": "li"}, "body": ADVICE, "url": f"{URL}#issuecomment-1"},
        {"author": {"login": "mei"}, "body": "That worked, thanks!", "url": f"{URL}#issuecomment-2"},
    ],
}


@pytest.fixture
def index(commands, tmp_path):
    return lambda *records: commands.run("index", export(tmp_path, records), "--repo", "acme/ocr", GITHUB_TOKEN=None)


def test_an_export_needs_no_network_and_no_credentials(github, commands, index):
    pull_request = {"number": 413, "title": REPEATED[0], "body": REPEATED[1], "pull_request": {}}
    assert index(SOLVED, pull_request).stdout == "acme/ocr: 1 issue in the index; 1 new or changed.\n"
    assert "0 new or changed" in index(SOLVED).stdout
    link = {"number": 412, "url": URL, "title": REPEATED[0], "sure": True, "fix_url": f"{URL}#issuecomment-1"}
    assert commands.related() == [link]
    assert github.requests == github.graphql.requests == []


def test_diagnose_shows_the_link_and_explains_it(commands, index, tmp_path):
    index(SOLVED)
    (report := tmp_path / "report.txt").write_text(REPEATED[1])
    text = commands.succeed("diagnose", "--repo", "acme/ocr", "--explain", report).stdout
    reply, why = text.split("### Why")
    assert "redirect.github.com/acme/ocr/issues/412" in reply
    assert "**related** acme/ocr#412 (sure)" in why
    assert "the same error" in why.partition("**related**")[2]
    assert "412" not in commands.succeed("diagnose", report).stdout


def test_an_indexed_issue_is_not_its_own_duplicate(commands, index, tmp_path):
    index(SOLVED)
    (report := tmp_path / "412.json").write_text(json.dumps(SOLVED))
    assert json.loads(commands.succeed("diagnose", "--repo", "acme/ocr", "--json", report).stdout)["related"] == []


def test_a_reporters_text_is_never_query_syntax(commands, index):
    index(SOLVED)
    assert commands.related(report=('title:* OR "( AND \\', "'; DROP TABLE triage_threads; -- % [a TO z]^9")) == []
    assert len(commands.related()) == 1


def test_what_cannot_be_read_is_named_and_the_rest_is_stored(commands, index):
    result = index(SOLVED, 7, {"title": "No number"})
    assert result.exit_code == 1
    assert "record 2" in result.stderr
    assert "1 record without `number`" in result.stderr
    assert list(commands.threads()) == [412]


def test_it_says_when_an_export_has_no_comments_or_is_of_another_repository(index):
    said = index({"number": 1, "title": "a", "body": "b", "url": "https://github.com/acme/other/issues/1"}).stdout
    assert "Add `comments`" in said
    assert "addresses are in acme/other" in said


def test_a_later_export_without_comments_loses_none(commands, index):
    index(SOLVED)
    index({"number": 412, "title": "Renamed", "body": REPEATED[1]})
    assert (commands.threads()[412].title, len(commands.threads()[412].comments)) == ("Renamed", 2)


@pytest.mark.usefixtures("graphql")
def test_github_outranks_an_export(repo, commands, index):
    solved(repo)
    old = {"number": 1, "title": "As it was last year", "body": ""}
    index(old, SOLVED)
    commands.index()
    index(old)
    assert {number: thread.title for number, thread in commands.threads().items()} == {1: REPEATED[0]}


def test_a_wrong_file_or_a_missing_index_is_refused_and_creates_no_database(commands, index, tmp_path):
    (wrong := tmp_path / "issues.csv").write_text("number,title\n1,a\n")
    for arguments, cause in [
        (["index", wrong, "--repo", "acme/ocr"], "no issue could be read from issues.csv"),
        (["stats"], "there is no SQLite file"),
    ]:
        result = commands.run(*arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert not Path(commands.url.removeprefix("sqlite:///")).exists()


def test_with_no_index_of_a_repository_the_rules_still_answer(commands, index, tmp_path):
    (report := tmp_path / "report.txt").write_text(EVALUATOR, encoding="utf-8")
    for warning in ("There is no SQLite file", "nothing on acme/orc (it knows acme/ocr)"):
        result = commands.succeed("diagnose", "--repo", "acme/orc", "--json", report)
        assert (json.loads(result.stdout)["findings"][0]["rule"], warning in result.stderr) == (RULE, True)
        index(SOLVED)
    assert commands.stats("--repo", "acme/orc", "--html", tmp_path / "stats.html") == {}
