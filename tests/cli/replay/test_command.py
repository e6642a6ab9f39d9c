"""`paddle-triage replay` on an export."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.cli.replay.history import ALL_CHECKS, HISTORY, crash, export, issue, lines_of, run


def test_summary(tmp_path):
    result = run("replay", export(tmp_path), *ALL_CHECKS)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr) == (0, "")
    assert lines[:7] == [
        "Replayed 7 issues from issues.json",
        "",
        "The bot would speak on 4 of 7 issues (57%)",
        "Answered 2 29% cause found 1, family only 1",
        "Asked 1 14%",
        "Link only 1 14%",
        "Silent 3 43% held back 0, unknown error 2, symptom only 0, not a failure 1",
    ]
    assert lines[lines.index("Unanswered errors") + 1 :][:2] == [
        "2 RuntimeError: shard 3 of /home/mei/data/a.idx has no manifest",
        "1 RuntimeError: the glyph atlas is sealed",
    ]


def test_json_has_a_line_an_issue_and_agrees_with_diagnose(tmp_path):
    result = run("replay", export(tmp_path), "--json", *ALL_CHECKS)
    lines = lines_of(result)
    assert [(line["number"], line["outcome"], line["result"]) for line in lines] == [
        (1, "answered", "cause"),
        (2, "answered", "family"),
        (3, "asked", "asked"),
        *((number, "left-alone", "unknown-error") for number in (4, 5, 6)),
        (7, "left-alone", "other"),
    ]
    assert "Replayed 7 issues" in result.stderr
    [alone] = lines_of(run("diagnose", export(tmp_path, HISTORY[0]), "--json"))
    del alone["file"]
    assert alone.items() <= lines[0].items()


def test_language_limit_and_standard_input():
    result = run("replay", "-", "--json", "--lang", "zh", "--limit", 2, *ALL_CHECKS, input=json.dumps(HISTORY))
    assert [(line["number"], line["language"]) for line in lines_of(result)] == [(1, "zh"), (2, "zh")]
    assert "机器人会回复 2 个 issue 中的 2 个（100%）" in result.stderr


def test_pull_requests_and_bots_are_skipped_and_counted(tmp_path):
    known = HISTORY[0]
    others = [
        known | {"pull_request": {}},
        known | {"url": "https://github.com/acme/ocr/pull/1"},
        known | {"user": {"login": "ci[bot]", "type": "Bot"}},
        known | {"author": {"login": "app/ci", "is_bot": True}},
    ]
    result = run("replay", export(tmp_path, [*others, HISTORY[1]]), "--json", "--limit", 1)
    assert [line["number"] for line in lines_of(result)] == [2]
    assert "Skipped: 2 pull requests, 2 bot's issues" in result.stderr


def test_a_broken_record_is_named_and_the_rest_run(tmp_path):
    path, page = tmp_path / "issues.jsonl", tmp_path / "report.html"
    path.write_text("\n".join([json.dumps(HISTORY[0]), '{"title": oops}', json.dumps(HISTORY[1])]))
    result = run("replay", path, "--json", "--html", page)
    assert (result.exit_code, [line["number"] for line in lines_of(result)]) == (1, [1, 2])
    assert "issues.jsonl: record 2, line 2, column 11: not valid JSON" in result.stderr
    assert "record 2, line 2, column 11" in page.read_text(encoding="utf-8")


def test_an_empty_history_makes_a_report(tmp_path):
    result = run("replay", export(tmp_path, []), "--html", tmp_path / "report.html")
    assert result.exit_code == 0
    assert "0 of 0 issues" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "No such file"),
        (b"", "it is empty"),
        (b"number\ttitle\n1\tA crash\n", "not JSON"),
    ],
)
def test_what_is_no_export_is_refused_and_an_old_report_stays(tmp_path, monkeypatch, content, reason):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    if content is not None:
        (tmp_path / "data/issues.json").write_bytes(content)
    (tmp_path / "report.html").write_text("old")
    result = run("replay", "data/issues.json", "--html", "report.html")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert reason in result.stderr
    assert (tmp_path / "report.html").read_text() == "old"


@pytest.mark.parametrize(("name", "reason"), [("issues.json", "overwrite the export"), ("no/r.html", "does not exist")])
def test_a_bad_destination_is_refused_before_the_run(tmp_path, name, reason):
    path = export(tmp_path)
    result = run("replay", path, "--json", "--html", tmp_path / name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
    assert json.loads(path.read_bytes()) == HISTORY


def test_broken_rules_stop_the_run(tmp_path):
    result = run("replay", export(tmp_path), env={"TRIAGE_RESPONSES": str(tmp_path / "missing")})
    assert result.exit_code == 2
    assert "is not a folder of rules" in result.stderr


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar_and_none_of_a_reporters_escapes(tmp_path):
    pty = pytest.importorskip("pty")
    error = "RuntimeError: sealed \x1b]0;owned\x07 \x1b[2J [blink]atlas[/blink] :smile: ghp_" + "a" * 36
    record = issue(None, "t", crash(error)) | {"id": "\x1b[2J\x9b2J"}
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "bot", "replay", export(tmp_path, [record])]
    output = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "120"}):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    text = output.decode()
    assert "Replaying" in text
    assert "[blink]atlas[/blink] :smile: ***" in text
    assert not any(sequence in text for sequence in ("\x1b]", "\x07", "\x1b[2J", "\x9b"))


@pytest.mark.slow
def test_the_report_is_written_though_no_one_reads_the_summary(tmp_path):
    closed, pipe = os.pipe()
    os.close(closed)
    subprocess.run(
        [sys.executable, "-m", "bot", "replay", export(tmp_path), "--html", tmp_path / "r.html"], stdout=pipe
    )
    os.close(pipe)
    assert " of 7 issues" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_terminal_that_has_no_chinese_still_gets_the_summary(tmp_path):
    path = export(tmp_path, [issue(1, "t", crash("RuntimeError: 图集已封存"))])
    command = [sys.executable, "-m", "bot", "replay", path]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0
    assert b"RuntimeError: ?????" in result.stdout


def test_an_error_is_one_whether_or_not_its_class_is_quoted(tmp_path):
    message = "__init__() got an unexpected keyword argument 'slope'"
    bodies = crash(f"TypeError: {message}"), f"It fails with this error:\n```\n{message}\n```"
    result = run("replay", export(tmp_path, [{"title": "It fails", "body": body} for body in bodies]))
    assert f"2  TypeError: {message}" in result.stdout
