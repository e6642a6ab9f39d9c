"""The lab's own checks, with this Python standing where Paddle's would."""

import socket
import sys
from pathlib import Path

import pytest

from bot.rules.catalog import load_catalog
from tools.lab import environments
from tools.lab.case import read_cases
from tools.lab.environments import LabError, find_python
from tools.lab.recording import neutral
from tools.lab.running import run_python
from tools.lab.verdict import prove

FAILS = "raise ModuleNotFoundError(\"No module named 'paddle.fluid'\")"
FAILS_UNTIL_FIXED = f"import sys\nif '--fixed' not in sys.argv:\n    {FAILS}"


@pytest.fixture
def run_case(tmp_path, monkeypatch):
    monkeypatch.setattr("tools.lab.case.build", lambda release: Path(sys.executable))

    def run(code):
        script = tmp_path / "fluid-removed.py"
        script.write_text(f"# paddle: 3.3.1\n{code}\n")
        return prove(read_cases(script)[0], load_catalog())

    return run


def test_a_proved_case_gives_the_same_neutral_output_each_time(run_case):
    output = run_case(FAILS_UNTIL_FIXED)
    assert 'File "/home/user/project/train.py", line 4' in output
    assert run_case(FAILS_UNTIL_FIXED) == output


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("pass", "passed without the fix"),
        ("1 / 0", "the bot gave no rule"),
        ("raise AttributeError(\"module 'paddle' has no attribute 'hstak'\")", "the bot gave api-removed"),
        (FAILS, "failed with the fix"),
    ],
)
def test_a_case_that_proves_nothing_fails(run_case, code, fault):
    with pytest.raises(LabError, match=fault):
        run_case(code)


def test_the_callers_flags_do_not_reach_a_case(run_case, monkeypatch):
    monkeypatch.setenv("FLAGS_call_stack_level", "2")
    assert "FLAGS_" not in run_case(f"import os\nprint(list(os.environ))\n{FAILS_UNTIL_FIXED}")


def test_an_offline_run_is_ended_before_it_connects_even_if_it_catches_errors(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.socket().connect({server.getsockname()})"
        code = f"import socket\ntry:\n    {connect}\nexcept BaseException:\n    pass"
        with pytest.raises(LabError, match="reached for the network"):
            run_python(Path(sys.executable), ["-c", code], tmp_path, tmp_path, offline=True)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_header_names_the_releases(tmp_path):
    script = tmp_path / "cause.py"
    script.write_text("# paddle: 1.8.5 2.6.2\n")
    assert [(case.release, case.fixed_on) for case in read_cases(script)] == [("1.8.5", "1.8.5"), ("2.6.2", "2.6.2")]
    script.write_text("# paddle: 1.8.5\n# fixed on: 3.3.1\n")
    assert [(case.release, case.fixed_on) for case in read_cases(script)] == [("1.8.5", "3.3.1")]


@pytest.mark.parametrize("header", ["", "# paddle:", "# paddle: 2.4.2", "# paddle: 2.6.2\n# fixed on: 9"])
def test_a_bad_header_names_the_script(tmp_path, header):
    script = tmp_path / "cause.py"
    script.write_text(header)
    with pytest.raises(LabError, match=r"cause\.py: .* 1\.8\.5, 2\.6\.2, 3\.3\.1"):
        read_cases(script)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("W0312 09:15:02.123456  4711 init.cc:1] x", "W1130 23:59:59.000001 123456 init.cc:1] x"),
        ("[2024-03-12 09:15:02,123] x", "[2026-11-30 23:59:59,999] x"),
        ("<object at 0x7f3a5c0012f0>", "<object at 0x55d0c0ffee10>"),
        ("Aborted at 1700000000 (unix time), PID 12", "Aborted at 1800000000 (unix time), PID 4711"),
    ],
)
def test_two_runs_are_recorded_alike(one, other):
    assert neutral(one, {}) == neutral(other, {})


def test_the_innermost_folder_is_renamed_first():
    folders = {Path("/srv"): "/usr", Path("/srv/env"): "/home/user/venv"}
    assert neutral("/srv/env/a.py /srv/b.py", folders) == "/home/user/venv/a.py /usr/b.py\n"


def fake_python(path, body):
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """No Python on PATH or in pyenv, and none that uv can get."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path / "pyenv"))
    monkeypatch.setattr(environments, "_python_from_uv", lambda version: None)
    return tmp_path


def test_python_is_found_in_pyenv_behind_a_shim_that_fails(bare_machine):
    fake_python(bare_machine / "bin/python3.7", "exit 127")
    real = fake_python(bare_machine / "pyenv/versions/3.7.16/bin/python", "echo 3.7")
    assert find_python("3.7") == real


def test_with_no_such_python_the_error_says_how_to_get_one(bare_machine):
    with pytest.raises(LabError, match=r"needs Python 3\.7.*pyenv install 3\.7.*--release"):
        find_python("3.7")
