"""`paddle-triage check` against the stand-in GitHub and real databases."""

import json
import os
import sqlite3
from contextlib import closing

import psycopg
import pytest
from click.testing import CliRunner

from bot.cli import main
from tests.server.conftest import repo  # noqa: F401
from tests.support.forked import ForkedServer
from tests.support.model import choosing, choosing_all, failing, shown_in
from tests.support.postgres import free_port
from tests.support.server import environment, report

pytestmark = pytest.mark.slow

# ruff: noqa: F811


@pytest.fixture
def check(github, repo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(*arguments, credentials="app", **settings):
        variables = dict.fromkeys(os.environ) | environment(github.environment(credentials) | settings)
        return CliRunner().invoke(main, ["check", *map(str, arguments)], env=variables, catch_exceptions=False)

    return check


def failures(result):
    """The failed checks of a --json run. Each must say how to fix it."""
    failed = [probe for probe in map(json.loads, result.stdout.splitlines()) if probe["status"] == "fail"]
    assert result.exit_code == bool(failed)
    assert all(probe["fix"] for probe in failed)
    return failed


@pytest.mark.parametrize("credentials", ["app", "token"])
def test_a_sound_deployment_passes_and_nothing_is_changed(check, github, repo, tmp_path, credentials):
    result = check(repo.name, credentials=credentials)
    assert result.exit_code == 0, result.output
    assert all(part in result.output for part in ("settings", "rules", "database", repo.name, "Ready to serve."))
    assert not github.writes
    assert not list(tmp_path.iterdir())


def test_one_fault_does_not_hide_the_next(check, repo, tmp_path):
    broken = tmp_path / "rules/new-family/family.toml"
    broken.parent.mkdir(parents=True)
    broken.write_text("not toml")
    repo.files[".github/paddle-triage.toml"] = b'mdoe = "reply"'
    settings = {"GITHUB_WEBHOOK_SECRET": None, "DATABASE_URL": "sqlite:///no/folder/triage.sqlite"}
    failed = failures(check("--json", "--responses", "rules", **settings))
    for probe, named in zip(failed, ["GITHUB_WEBHOOK_SECRET", "family.toml", "triage.sqlite", "mdoe"], strict=True):
        assert named in probe["detail"]


def test_bad_credentials_fail_with_a_fix_and_are_not_shown(check):
    result = check(credentials="token", GITHUB_TOKEN="ghp_revoked")
    assert result.exit_code == 1
    assert "Fix: " in result.output
    assert "ghp_revoked" not in result.output


def test_a_repository_that_the_bot_cannot_see_fails(check):
    [probe] = failures(check("--json", "Someone/Else"))
    assert "Someone/Else" in probe["name"] + probe["detail"]


def test_a_file_that_is_no_database_fails(check, tmp_path):
    (tmp_path / "paddle-triage.sqlite").write_text("These are notes, and long enough to be read as a header." * 10)
    [probe] = failures(check("--json"))
    assert "not a database" in probe["detail"]


def test_tables_of_a_later_release_fail(check, tmp_path):
    with closing(sqlite3.connect(tmp_path / "paddle-triage.sqlite")) as database:
        database.executescript("CREATE TABLE triage_schema (version INTEGER); INSERT INTO triage_schema VALUES (99)")
    [probe] = failures(check("--json"))
    assert "version 99" in probe["detail"]


def test_sqlite_on_a_wiped_disk_is_a_warning(check):
    result = check(DYNO="web.1")
    assert result.exit_code == 0
    assert "wipes its disk" in result.output


def test_a_database_that_is_down_fails_without_showing_its_password(check):
    result = check("--json", DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/triage")
    assert [probe["name"] for probe in failures(result)] == ["database"]
    assert "hunter2" not in result.output


def test_a_postgres_user_must_be_able_to_create_tables(check, postgres_url):
    assert failures(check("--json", DATABASE_URL=postgres_url)) == []
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE ROLE guest LOGIN")
    [probe] = failures(check("--json", DATABASE_URL=postgres_url.replace("triage@", "guest@")))
    assert "may not create tables" in probe["detail"]


def test_beside_a_running_server_it_lists_the_jobs_given_up(check, github, repo, tmp_path):
    with ForkedServer(tmp_path, github.environment("app") | {"TRIAGE_ATTEMPTS": 1}) as server:
        issue = repo.open_issue("训练报错", report("evaluator"))
        github.fail("502", method="POST", path="/comments")
        server.send(*github.take_deliveries())
        server.settle()
        result = check()
    assert result.exit_code == 0
    assert f"{issue.ref}: " in result.output
    assert "Redeliver" in result.output


def test_a_model_is_fit_only_if_it_gets_the_built_in_cases_right(check, repo, model):
    def careful(handler, body):
        has_picture = shown_in(body["messages"])["issue"]["pictures"]
        choosing("断点续训", "问号", *['"ask"'] * has_picture)(handler, body)

    def problems(behavior):
        model.behave = behavior
        return [probe["detail"] for probe in failures(check(repo.name, "--json", **model.environment))]

    assert problems(careful) == []
    assert "not fit to review: 3 of 6" in problems(choosing())[0]
    assert "not fit to review: 0 of 6" in problems(choosing_all)[0]
    assert problems(failing(401)) == ["stand-in: the service answered with status 401"]
