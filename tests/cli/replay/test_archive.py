"""A replay's issues as each other's history."""

import pytest

from tests.cli.replay.history import ERROR, FIX_URL, SOLVED, comment, export, lines_of, opened, run

THREADS = [SOLVED, opened(2, 2, "mei"), opened(3, 3, "wu"), opened(4, 9, "an")]


def related(folder, records, *options):
    lines = lines_of(run("replay", export(folder, records), "--json", *options))
    return {line["number"]: {link["number"]: link["fix_url"] for link in line["related"]} for line in lines}


@pytest.mark.parametrize("order", [1, -1])
def test_only_earlier_issues_by_others_and_the_comments_made_by_then_count(tmp_path, order):
    assert related(tmp_path, THREADS[::order]) == {
        1: {},
        2: {},
        3: {1: None, 2: None},
        4: {1: FIX_URL, 2: None, 3: None},
    }


def test_an_issue_that_was_moved_here_is_earlier_by_its_date_whatever_its_number(tmp_path):
    assert related(tmp_path, [opened(1, 5, "mei"), opened(2, 7, "wu"), opened(9, 3, "an")]) == {
        1: {9: None},
        2: {1: None, 9: None},
        9: {},
    }


def test_a_line_keeps_what_the_rules_did_and_gains_the_link(tmp_path):
    result = run("replay", export(tmp_path, [SOLVED, THREADS[3]]), "--json")
    line = lines_of(result)[1]
    link = {"number": 1, "url": SOLVED["url"], "title": "Export 1 fails", "sure": True, "fix_url": FIX_URL}
    assert (line["related"], line["labels"]) == ([link], ["triage/seen-before"])
    assert (line["outcome"], line["result"], line["findings"]) == ("left-alone", "unknown-error", [])
    assert "Link only   1   50%" in result.stderr


def test_with_a_limit_the_history_is_what_was_read(tmp_path):
    assert related(tmp_path, THREADS[::-1], "--limit", 2) == {4: {3: None}, 3: {}}


def test_an_error_that_the_reporter_added_later_was_not_there_to_be_matched(tmp_path):
    late = opened(1, 1, "mei", title="Help", body="It crashes.", comments=[comment(9, "mei", ERROR)])
    assert related(tmp_path, [late, opened(2, 2, "wu")])[2] == {}


def test_repositories_in_one_export_stay_apart(tmp_path):
    elsewhere = opened(1, 1, "mei", url="https://github.com/acme/secret/issues/1")
    assert related(tmp_path, [elsewhere, opened(2, 2, "wu")])[2] == {}


def test_issues_that_wait_on_disk_are_replayed_alike(tmp_path, monkeypatch):
    arguments = ("replay", export(tmp_path, THREADS), "--json")
    in_memory = lines_of(run(*arguments))
    monkeypatch.setattr("bot.cli.replay.spool._MOST_IN_MEMORY", 1)
    assert lines_of(run(*arguments)) == in_memory


def test_with_nowhere_for_the_issues_to_wait_the_run_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.cli.replay.spool._MOST_IN_MEMORY", 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    result = run("replay", export(tmp_path, THREADS))
    assert result.exit_code == 2
    assert "set TMPDIR" in result.stderr


def test_a_repositorys_comments_are_read_for_the_threads_that_are_linked(github):
    repo = github.repository("acme/ocr")
    old = repo.open_issue("Export fails", ERROR, author="mei")
    fix = old.comment("把num_seg设成8就好了", author="li")
    repo.open_issue("A wish", "Please add Rust.", author="li").comment("Noted.", author="an")
    repo.open_issue("导出报错", ERROR, author="wu")
    [link] = lines_of(run("replay", "acme/ocr", "--json", env=github.environment("token")))[0]["related"]
    assert link["fix_url"].endswith(str(fix.id))
    assert sum(request.path.endswith("/comments") for request in github.requests) == 1
