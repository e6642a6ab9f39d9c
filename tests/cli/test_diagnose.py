"""`paddle-triage diagnose`, run as its user runs it."""

import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bot.cli import main
from tests.attachments.logs.files import LOG, SAVED, STEPS, launch, zipped
from tests.support.samples import FIRST, FIXTURES

pytestmark = pytest.mark.slow

REPORT = FIRST["dynamic-rnn"]
COMMAND = [sys.executable, "-m", "bot", "diagnose"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["diagnose", *map(str, arguments)], input=stdin, catch_exceptions=False)


def result_for(path, content):
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    result = json.loads(run("--json", path).stdout)
    del result["file"]
    return result


def test_json_has_one_line_a_file_and_the_promised_keys():
    result = run("--json", FIXTURES / "first/evaluator.txt", "-", stdin="How do I export a model?")
    known, question = map(json.loads, result.stdout.splitlines())
    environment = {"gpu_model": "K40", "cards": "single", "paddle_version": None, "cuda_version": None}
    environment |= {"cudnn_version": None, "python_version": "2.7", "os": "linux"}
    signature = {
        "exception": "EnforceNotMet",
        "operator": "sum",
        "message": "holder_ should not be null Tensor holds no memory. Call Tensor::mutable_data first.",
        "fingerprint": "v1:b4dd9d41bfa1",
    }
    assert known["environment"].items() >= environment.items()
    assert known["signature"].items() >= signature.items()
    assert known["findings"] == [{"rule": "evaluator-not-reset", "family": "tensor-not-initialized"}]
    assert (known["language"], known["missing"]) == ("zh", ["paddle_version"])
    assert known["labels"] == ["triage/tensor-not-initialized"]
    assert (question["signature"], question["reply"], question["labels"], result.exit_code) == (None, None, [], 0)


def test_a_pipe_gets_plain_markdown():
    output = run("--lang", "en", "-", stdin=REPORT).stdout
    assert output.startswith("**This may help**")
    assert output.endswith("Labels: `triage/tensor-not-initialized`, `triage/known-bug`\n")


def test_a_terminal_gets_it_rendered():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    file = FIXTURES / "first/evaluator.txt"
    subprocess.run([*COMMAND, "--lang", "en", file], stdout=theirs, env=environment, check=True)
    output = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert "\x1b[1mTry this" in output
    assert not any(markup in output for markup in ("**", "<details>", "<sub>"))


def test_explain_shows_lines_and_reasons():
    output = run("--explain", FIXTURES / "first/evaluator.txt").stdout
    assert "- **gpu_model** K40\n  - `• 训练信息 1）单机单卡 2）显存信息，本地K40机器`" in output
    assert "`frames has: fluid/evaluator.py`" in output


def test_it_loads_nothing_of_the_server():
    file = FIXTURES / "first/evaluator.txt"
    imports = subprocess.run(
        [COMMAND[0], "-X", "importtime", *COMMAND[1:], file], capture_output=True, text=True
    ).stderr
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "bot.report.reader" in modules
    assert not modules & {"aiohttp", "dbos", "github", "sqlalchemy", "bot.server", "bot.review", "onnxruntime"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\x1b[0m\r\n"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    content = REPORT.replace("\n", line_end).encode(encoding)
    expected = result_for(tmp_path / "plain.txt", REPORT.encode())
    assert result_for(tmp_path / "other.txt", content) == expected
    assert json.loads(run("--json", "-", stdin=content).stdout) == {"file": "-", **expected}


def test_a_stray_byte_does_not_turn_utf8_into_another_encoding(tmp_path):
    content = (
        "训练时报错，单卡。" + "换了数据集，也重装了环境，还是同样的问题。" * 4
    ).encode() + b"\ncaf\xe9s\nKeyError: 'a'"
    assert result_for(tmp_path / "a.txt", content)["environment"]["cards"] == "single"


def test_colors_and_progress_bars_do_not_make_a_log_binary(tmp_path):
    content = (b"\x1b[32m1/9 [=>..]\x1b[0m" + b"\b" * 10) * 50 + b"\nKeyError: 'a'"
    assert result_for(tmp_path / "a.txt", content)["signature"]["message"] == "'a'"


UNTIDY = {
    "rotated": lambda log: bytes(5000) + log,
    "padded": lambda log: log.replace(b"\n", b"\0\n"),
    "terminal capture": lambda log: b"\x01\x1b[0;10m\x0f\x02$ python train.py\x0f\n" * 9 + log,
    "appended to by PowerShell": lambda log: log + "step 1, loss 0.5\r\n".encode("utf-16-le") * 9,
}


@pytest.mark.parametrize("how", UNTIDY)
@pytest.mark.parametrize(
    ("key", "encoding"), [("'image'", "ascii"), ("'训练图片'", "utf-8"), ("'训练图片'", "gb18030")]
)
def test_a_log_with_nuls_or_control_codes_is_still_a_log(tmp_path, how, key, encoding):
    content = UNTIDY[how](f"{STEPS}KeyError: {key}\n\n".encode(encoding))
    assert result_for(tmp_path / "a.log", content)["signature"]["message"] == key


@pytest.mark.parametrize("name", SAVED)
def test_a_file_that_could_be_attached_gets_its_logs_answer(tmp_path, name):
    expected = result_for(tmp_path / "plain.txt", LOG.encode())
    assert expected["findings"]
    for found in (result_for(tmp_path / name, SAVED[name]), json.loads(run("--json", "-", stdin=SAVED[name]).stdout)):
        assert found["findings"] == expected["findings"]
        assert found["signature"]["fingerprint"] == expected["signature"]["fingerprint"]


def test_of_a_launch_in_an_archive_the_root_error_counts(tmp_path):
    result = result_for(tmp_path / "log.zip", zipped(launch()))
    assert (result["findings"][0]["family"], result["truncated"]) == ("tensor-not-initialized", False)


def test_the_workers_of_one_folder_get_one_reply(tmp_path):
    (tmp_path / "log").mkdir()
    for name, content in launch().items():
        (tmp_path / name).write_bytes(content)
    files, root = [str(tmp_path / name) for name in launch()], str(tmp_path / "log/workerlog.41")
    output = run("--lang", "en", *files).stdout
    assert output.startswith(f"## `{root}`\n\n**Worth checking**")
    assert output.count("Labels: ") == 1
    lines = map(json.loads, run("--json", *files).stdout.splitlines())
    assert [(line["file"], line["root_file"]) for line in lines] == [(file, root) for file in files]


def test_a_launchs_reply_says_that_another_workers_log_was_read_in_part(tmp_path):
    (tmp_path / "workerlog.0").write_bytes((STEPS * 20_000).encode())
    (tmp_path / "workerlog.1").write_bytes(LOG.encode())
    assert "I read only part of the log" in run("--lang", "en", *sorted(tmp_path.iterdir())).stdout


def test_an_error_in_the_middle_of_a_long_log_is_found(tmp_path):
    result = result_for(tmp_path / "a.log", (STEPS * 20_000 + LOG + STEPS * 20_000).encode())
    assert (result["findings"][0]["family"], result["truncated"]) == ("tensor-not-initialized", True)


def test_a_docker_log_may_be_called_json(tmp_path):
    assert result_for(tmp_path / "container.json", SAVED["abc-json.log"])["findings"]


def test_issues_and_payloads(tmp_path):
    issue = {"title": "报错了", "body": None, "user": {"login": "reporter"}, "comments": 2}
    assert result_for(tmp_path / "a.json", issue)["missing"] == ["error_text", "paddle_version"]
    payload = {"action": "created", "issue": issue, "comment": {"body": REPORT, "user": {"login": "reporter"}}}
    assert result_for(tmp_path / "b.json", payload)["findings"][0]["rule"] == "gpu-sum-empty-input"


def test_only_the_reporters_comments_count(tmp_path):
    comments = [
        {"author": {"login": "maintainer"}, "authorAssociation": "MEMBER", "body": "paddle 3.0.0"},
        {"author": {"login": "reporter"}, "authorAssociation": "NONE", "body": "cuda 11.8"},
    ]
    for author in ({"author": {"login": "reporter"}}, {}):
        found = result_for(tmp_path / "a.json", {"body": "报错了", "comments": comments, **author})["environment"]
        assert (found["paddle_version"], found["cuda_version"]) == (None, "11.8")


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("through", ["file", "pipe"])
def test_of_a_whole_training_log_the_start_and_the_end_are_read(tmp_path, encoding, through):
    content = ("显卡 V100\n" + "第 1 步 loss 0.5, accuracy 0.9, elapsed 10 s\n" * 100_000 + "KeyError: '图片'").encode(
        encoding
    )
    (tmp_path / "a.log").write_bytes(content)
    file, stdin = (tmp_path / "a.log", None) if through == "file" else ("-", content)
    done = subprocess.run([*COMMAND, "--json", file], input=stdin, capture_output=True, check=True)
    result = json.loads(done.stdout)
    assert (result["environment"]["gpu_model"], result["signature"]["message"]) == ("V100", "'图片'")
    assert result["truncated"]
    assert b"read only in part" in done.stderr


BAD_FILES = {
    "missing.txt": (None, "no such file"),
    "empty.txt": (b" \n", "empty"),
    "binary.txt": (bytes(range(256)) * 9, "binary"),
    "zeros.txt": (bytes(999), "empty"),
    "model.zip": (zipped({"model.onnx": "x"}), "holds no log"),
    "empty.json": (b"", "empty"),
    "broken.json": (b'{"title": ', "broken JSON: Expecting value: line 1"),
    "deep.json": (b"[" * 200_000, "nested too deeply (the limit"),
    "huge.json": (b" " * 25_000_001, "25 MB"),
    "list.json": (b"[]", "replay"),
    "ping.json": (b'{"zen": "hello"}', "neither an issue"),
    "number.json": (b'{"body": 5}', "body: should be text"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_line_and_the_others_are_still_done(tmp_path, name):
    content, cause = BAD_FILES[name]
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = run("--json", tmp_path / name, FIXTURES / "first/evaluator.txt")
    (line,) = result.stderr.splitlines()
    assert line.startswith(f"{tmp_path / name}: ")
    assert cause in line
    assert (result.exit_code, json.loads(result.stdout)["language"]) == (2, "zh")


def test_escape_sequences_do_not_reach_the_output():
    output = run("--explain", "-", stdin="KeyError: \x1b]0;title\x07\x9b2J\x1b[2J'a'").stdout
    assert "'a'" in output
    assert not set(output) & {"\x1b", "\x07", "\x9b"}


def test_a_broken_rule_is_a_refusal(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/family.toml").write_text("title = 1")
    result = run("--responses", tmp_path, "-", stdin=REPORT)
    assert result.exit_code == 2
    assert "family.toml: title: " in result.stderr
