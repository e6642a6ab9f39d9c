"""`paddle-triage action` as a runner starts it, and the two files that define the Action."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from bot.github.settings import Settings
from tests.triage.reports import FAMILY, KNOWN, ROOT, said

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = (ROOT / "docs/workflow.yml").read_text()


@pytest.fixture
def run(github, tmp_path):
    """Runs the Action on the last thing that happened."""

    def run_action(payload=None, **variables):
        delivery = github.take_deliveries()[-1]
        (tmp_path / "event.json").write_bytes(payload or delivery.body)
        outer = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "TRIAGE_"))}
        event = {"GITHUB_EVENT_NAME": delivery.event, "GITHUB_EVENT_PATH": "event.json"}
        # A runner passes an input that was not given as an empty variable.
        unset = dict.fromkeys(("TRIAGE_LOGIN", "TRIAGE_SINCE", "TRIAGE_RESPONSES"), "")
        env = outer | github.environment("actions") | event | unset | variables
        command = [sys.executable, "-m", "bot", "action"]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run_action


def test_it_answers_once_through_a_fault_and_leaves_no_file(github, run, tmp_path):
    issue = github.repository().open_issue(*KNOWN)
    github.fail("502", method="POST", path="/comments", after=True)
    done = run()
    assert done.returncode == 0, done.stderr
    assert (said(issue), issue.labels) == ([("issue", "evaluator-not-reset")], [FAMILY])
    assert done.stdout.startswith("PaddlePaddle/Paddle#1: ")
    assert [path.name for path in tmp_path.iterdir()] == ["event.json"]


def test_an_issue_from_before_the_workflow_is_answered_only_on_command(github, run):
    issue = github.repository().open_issue(*KNOWN)
    issue.edit(title="报错")
    assert "older than our service" in run().stdout
    issue.comment("/diagnose")
    run()
    assert said(issue) == [("command", "evaluator-not-reset")]


def test_a_missing_permission_fails_the_run_with_advice(github, run):
    github.repository().open_issue(*KNOWN)
    github.permissions["issues"] = "read"
    done = run()
    assert done.returncode == 1
    assert "issues: write" in done.stderr


def test_another_event_costs_no_request(github, run):
    github.repository().open_issue(*KNOWN).close()
    assert (run().stdout, github.requests) == ("Ignored: other action\n", [])


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"payload": b"{"}, "not JSON"),
        ({"GITHUB_EVENT_PATH": "absent.json"}, "absent.json: No such file"),
        ({"GITHUB_TOKEN": ""}, "GITHUB_TOKEN is not set"),
    ],
)
def test_unusable_input_is_refused(github, run, how, cause):
    github.repository().open_issue(*KNOWN)
    done = run(**how)
    assert done.returncode == 2
    assert cause in done.stderr


def test_no_expression_reaches_a_shell_and_each_variable_is_a_setting():
    steps = ACTION["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    assert {name.lower() for name in steps[-1]["env"]} <= set(Settings.model_fields)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_both_files(tmp_path):
    """It checks an action's metadata when a workflow uses it, but steps only in a workflow, so they go into one."""
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "pasted.yml").write_text(WORKFLOW)
    (workflows / "local.yml").write_text(WORKFLOW.replace("OWNER/paddle-triage@main", "./"))
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(
        yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}})
    )
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
