"""`paddle-triage action` as a runner starts it, and the two files that define the Action."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from bot.cli.action.event import ActionSettings
from tests.support.indexed import REPEATED, fill, solved
from tests.support.model import KEY, choosing
from tests.support.standin import Delivery
from tests.triage.reports import CONFIG, FAMILY, KNOWN, ROOT, said

pytestmark = pytest.mark.slow
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = (ROOT / "docs/workflow.yml").read_text()


@pytest.fixture
def run(github, tmp_path):
    """Runs the Action on the last thing that happened."""

    def run_action(payload=None, **variables):
        delivery = [Delivery("schedule", {}, ""), *github.take_deliveries()][-1]
        (tmp_path / "event.json").write_bytes(payload or delivery.body)
        outer = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "TRIAGE_"))}
        event = {"GITHUB_EVENT_NAME": delivery.event, "GITHUB_EVENT_PATH": "event.json"}
        # A runner passes an input that was not given as an empty variable.
        unset = dict.fromkeys(("TRIAGE_LOGIN", "TRIAGE_SINCE", "TRIAGE_RESPONSES", "TRIAGE_INDEX"), "")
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


@pytest.mark.parametrize(
    "replace_the_run",
    [
        lambda issue: issue.comment("> `/diagnose help` lists the commands", "bystander"),
        lambda issue: issue.label("bug"),
    ],
)
def test_a_run_does_the_work_of_the_pending_one_that_it_replaced(github, run, replace_the_run):
    issue = github.repository().open_issue(*KNOWN)
    issue.comment("/diagnose")
    replace_the_run(issue)
    run()
    assert said(issue) == [("command", "evaluator-not-reset")]


def test_a_dry_run_logs_the_reply_and_no_line_of_it_commands_the_runner(github, run):
    github.repository().open_issue(*KNOWN)
    first, *draft = run(TRIAGE_MODE="dry-run").stdout.splitlines()
    assert ("dry run" in first, FAMILY in first, github.writes) == (True, True, [])
    assert len(draft) > 3
    assert all(line.startswith("|") for line in draft)


@pytest.mark.parametrize("fault", ["refused", "broken"])
def test_a_refused_or_broken_config_writes_nothing_and_the_log_says_why(github, run, fault):
    repo = github.repository()
    repo.files[CONFIG] = 'mode = "dry-run"\nlables = false'
    if fault == "refused":
        github.fail("403", path="/contents/", times=None)
    repo.open_issue(*KNOWN).comment("/diagnose")
    done = run()
    assert ({"refused": "403", "broken": "lables"}[fault] in done.stdout + done.stderr, github.writes) == (True, [])


@pytest.fixture
def schedule(github, run, graphql):
    def run_schedule(**variables):
        github.take_deliveries()
        done = run(GITHUB_REPOSITORY="PaddlePaddle/Paddle", TRIAGE_INDEX="index", **variables)
        assert done.returncode == 0, done.stderr
        return done

    return run_schedule


def test_a_scheduled_run_builds_the_index_and_an_issues_run_adds_what_is_newer(github, run, schedule, tmp_path):
    repo, sibling = github.repository(), github.repository("acme/sibling")
    repo.files[CONFIG] = 'related_repositories = ["acme/sibling", "acme/absent"]'
    solved(sibling)
    assert "acme/absent: not indexed" in schedule().stderr
    assert "paddle-triage" in (tmp_path / "index/stats.html").read_text("utf-8")
    repo.open_issue(*REPEATED, author="li")
    issue = repo.open_issue(*REPEATED)
    run(TRIAGE_INDEX="index")
    assert "acme/sibling/issues/1#issuecomment" in issue.answers[0].body
    assert "PaddlePaddle/Paddle/issues/1)" in issue.answers[0].body


def test_a_scheduled_run_indexes_the_docs_if_a_model_is_set(github, schedule):
    github.repository().files["README.md"] = "# Speed\nCall warmup once."
    assert "docs" not in schedule().stdout
    assert "1 page of docs" in schedule(TRIAGE_MODEL_URL=f"{github.url}/model", TRIAGE_MODEL="any").stdout


def test_a_spent_limit_leaves_the_rest_to_the_next_scheduled_run(github, schedule):
    fill(github.repository(), 60)
    github.graphql.remaining = 3
    assert "The next run goes on" in schedule().stdout
    github.graphql.remaining = None
    assert "60 issues and 0 discussions in the index; 10 new" in schedule().stdout


def test_a_missing_or_broken_index_costs_only_the_links(github, run, schedule, tmp_path):
    def answers_and_says(words):
        issue = github.repository().open_issue(*KNOWN)
        assert words in run(TRIAGE_INDEX="index").stderr
        assert said(issue) == [("issue", "evaluator-not-reset")]

    answers_and_says("No index was restored")
    (tmp_path / "index").mkdir()
    (tmp_path / "index/index.sqlite").write_text("not a database" * 100)
    answers_and_says("Going on without the index")
    assert "Starting the index again" in schedule().stderr
    github.graphql.enabled = False
    answers_and_says("Using the index as it was saved")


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
    assert {name.lower() for name in steps[-1]["env"]} <= {*ActionSettings.model_fields, "python", "triage_index"}


def test_all_that_runs_beside_the_token_is_pinned():
    steps = ACTION["runs"]["steps"]
    assert all(re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", step["uses"]) for step in steps if "uses" in step)
    assert '--constraint "$GITHUB_ACTION_PATH/requirements.txt"' in steps[1]["run"]


def test_the_workflow_starts_in_dry_run_needs_no_tag_and_restores_what_it_saves():
    jobs = yaml.safe_load(WORKFLOW)["jobs"]
    (restore, answer), (_, build, save, _) = jobs["triage"]["steps"], jobs["index"]["steps"]
    assert answer["uses"] == build["uses"] == "OWNER/paddle-triage@main"
    assert answer["with"]["mode"] == build["with"]["mode"] == "dry-run"
    assert restore["with"]["path"] == answer["with"]["index"] == build["with"]["index"] == save["with"]["path"]
    assert save["with"]["key"].startswith(restore["with"]["restore-keys"])


@pytest.mark.skipif(not shutil.which("actionlint"), reason="the workflow's check (install actionlint)")
def test_actionlint_accepts_both_files(tmp_path):
    """It checks an action's metadata when a workflow uses it, but steps only in a workflow, so they go into one."""
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "pasted.yml").write_text(WORKFLOW)
    (workflows / "local.yml").write_text(re.sub(r"OWNER/paddle-triage@\S+", "./", WORKFLOW))
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(
        yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}})
    )
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_report_is_reviewed_only_by_the_run_that_its_change_started(github, run, model):
    variables = model.environment | {"TRIAGE_SINCE": "2020-01-01"}
    issue = github.repository().open_issue(*KNOWN)
    done = run(**variables)
    assert "reviewed (907 tokens" in done.stderr and KEY not in done.stdout + done.stderr
    model.behave = choosing('"advice"')
    issue.comment("+1", "bystander")
    run(**variables)
    assert (said(issue), len(model.requests)) == ([], 1)
    issue.edit(title="评估时报错")
    run(**variables)
    assert (said(issue), len(model.requests)) == ([("issue", "evaluator-not-reset")], 2)
