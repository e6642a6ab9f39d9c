"""The command's sources, outputs and refusals."""

from datetime import UTC, datetime

import pytest

from tests.cli.inbox.records import SEALED, date_of, every_section, opened, trace, wave
from tests.cli.index.conftest import commands, repo  # noqa: F401
from tests.cli.replay.history import export, lines_of, run
from tests.support.indexed import REPEATED, solved

# ruff: noqa: F811

AS_OF = "--as-of", date_of(0)


def test_an_export_and_its_index_give_the_same_items(commands, inbox, tmp_path):
    exported = inbox(every_section())
    path = export(tmp_path, every_section())
    commands.succeed("index", path, "--repo", "acme/ocr")
    indexed = lines_of(commands.succeed("inbox", "acme/ocr", "--json", *AS_OF))
    assert indexed == [item | {"why": item["why"].replace(str(path), "acme/ocr")} for item in exported]
    sections = ["rising", "possible-bug", "duplicates", "waiting-on-maintainer", "waiting-on-reporter", "unanswered"]
    assert list(dict.fromkeys(item["section"] for item in indexed)) == sections


@pytest.mark.slow
def test_a_repository_from_github_is_shown_without_a_request(commands, repo, github, graphql):
    earlier, _ = solved(repo)
    earlier.close()
    repo.open_issue(*REPEATED, author="newcomer")
    commands.index()
    before = len(github.requests)
    items = lines_of(commands.succeed("inbox", "acme/ocr", "--json"))
    assert [(item["section"], item["issues"]) for item in items] == [
        ("duplicates", [2, 1]),
        ("waiting-on-maintainer", [2]),
    ]
    assert len(github.requests) == before


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", ["Rising (1)", "3 people", "and 19 more"]), ("zh", ["正在增多的问题 (1)", "另有 19 个"])],
)
def test_the_table_is_short_and_a_title_cannot_control_the_terminal(tmp_path, language, expected):
    quiet = [opened(number, 100 - number, title=f"\x1b[2J[red]{number}") for number in range(10, 30)]
    shown = run("inbox", export(tmp_path, [*every_section(), *quiet]), "--lang", language, *AS_OF).stdout
    assert [text for text in [*expected, "#3 #4 #5", SEALED, "[red]10"] if text not in shown] == []
    assert "\x1b" not in shown
    assert len(shown.splitlines()) < 60


def test_without_a_date_it_is_today(tmp_path):
    fresh = [record | {"createdAt": datetime.now(UTC).isoformat()} for record in wave("KeyError: 'atlas_rows'", 4)]
    items = lines_of(run("inbox", export(tmp_path, [*wave(), *fresh]), "--json"))
    assert [item["issues"] for item in items if item["section"] == "rising"] == [[4, 5, 6]]


def test_repositories_in_one_export_are_kept_apart(inbox):
    other = opened(1, 5, trace(SEALED), author="li") | {"url": "https://github.com/acme/nlp/issues/1"}
    items = inbox([*wave(ages=(30, 20)), other])
    assert "rising" not in {item["section"] for item in items}
    assert {item["repository"] for item in items} == {"acme/ocr", "acme/nlp"}


def test_an_export_with_numbers_and_texts_alone(inbox):
    [item] = inbox([{"number": 1, "title": "Hello", "body": ""}])
    assert (item["section"], item["since"], "comments are unknown" in item["why"]) == (
        "waiting-on-maintainer",
        None,
        True,
    )


def test_what_cannot_be_read_is_named_and_the_rest_is_shown(tmp_path):
    result = run("inbox", export(tmp_path, [opened(1, 5), {"title": "No number", "body": ""}]), "--json")
    assert (result.exit_code, len(lines_of(result))) == (1, 1)
    assert "1 record without `number`" in result.stderr


def test_refusals(commands, tmp_path):
    path = export(tmp_path, wave())
    commands.succeed("index", path, "--repo", "acme/ocr")
    for arguments, message in [
        (["acme/nlp"], "paddle-triage index acme/nlp"),
        ([tmp_path / "missing.json"], "no issue could be read"),
        ([path, "--as-of", "yesterday"], "--as-of"),
        ([path, "--html", path], "would overwrite"),
    ]:
        result = commands.run("inbox", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True), result.output
