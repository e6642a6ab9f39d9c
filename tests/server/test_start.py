"""What the server needs in order to start, and what it says when it will not."""

import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.postgres import free_port
from tests.support.server import ROOT, Server, environment, report


def refusal(server):
    assert server.exit_code() == 2
    assert "Traceback" not in server.log
    return server.log


def test_every_bad_setting_is_named_and_no_value_is_shown(launch):
    log = refusal(launch(GITHUB_WEBHOOK_SECRET="", PORT="http", DATABASE_URL="mysql://me:hunter2@127.0.0.1/triage"))
    assert all(name in log for name in ("GITHUB_WEBHOOK_SECRET", "PORT", "DATABASE_URL"))
    assert "hunter2" not in log


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"GITHUB_APP_ID": None, "GITHUB_PRIVATE_KEY": None}, "GITHUB_TOKEN"),
        ({"GITHUB_PRIVATE_KEY": "-----BEGIN RSA PRIVATE KEY-----\nbroken"}, "GITHUB_PRIVATE_KEY"),
        ({"DATABASE_URL": "sqlite:///no/such/folder/triage.sqlite"}, "DATABASE_URL"),
    ],
)
def test_it_refuses_to_start_and_names_the_setting(launch, settings, named):
    assert named in refusal(launch(**settings))


def test_it_refuses_a_database_that_is_down_and_keeps_the_password_out_of_the_log(launch):
    log = refusal(launch(DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/triage"))
    assert "DATABASE_URL" in log
    assert "hunter2" not in log


def test_it_refuses_a_port_in_use(launch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "PORT" in refusal(launch(PORT=taken.getsockname()[1]))


def test_it_refuses_a_broken_rule_and_names_the_file_and_field(launch, tmp_path):
    rule = (ROOT / "responses/rules/tensor-not-initialized/evaluator-not-reset.toml").read_text(encoding="utf-8")
    broken = tmp_path / "rules/tensor-not-initialized/broken.toml"
    broken.parent.mkdir(parents=True)
    broken.write_text(f"colour = 1\n{rule}", encoding="utf-8")
    log = refusal(launch("--responses", tmp_path / "rules"))
    assert "broken.toml" in log
    assert "colour" in log


def test_it_refuses_tables_of_a_later_release(launch, tmp_path):
    with closing(sqlite3.connect(tmp_path / "paddle-triage.sqlite")) as database:
        database.executescript("CREATE TABLE triage_schema (version INTEGER); INSERT INTO triage_schema VALUES (99)")
    assert "version 99" in refusal(launch())


def test_a_second_process_on_a_sqlite_file_is_refused_and_the_first_serves_on(start, launch, github, repo, tmp_path):
    first = start(credentials="token")
    (tmp_path / "alias.sqlite").symlink_to("paddle-triage.sqlite")
    log = refusal(launch(credentials="token", DATABASE_URL="sqlite:///alias.sqlite"))
    assert "another process" in log
    assert "PostgreSQL" in log

    issue = repo.open_issue("训练报错", report("evaluator"))
    first.send(*github.take_deliveries())
    first.settle()
    assert len(issue.answers) == 1
    settings = github.environment("token")
    assert settings["GITHUB_TOKEN"] not in first.log
    assert settings["GITHUB_WEBHOOK_SECRET"] not in first.log


class ProcfileServer(Server):
    """Started as Dokku does it: the line is expanded, and then run with no shell."""

    def _spawn(self, folder, settings, arguments):
        line = (ROOT / "Procfile").read_text().removeprefix("web:").strip()
        variables = environment(settings | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"})
        with self._log.open("ab") as log:
            command = ["bash", "-c", 'exec $(eval echo "$@")', "--", line]
            return subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log)


def test_the_procfile_needs_no_shell_and_serves_ipv4_and_ipv6(github, tmp_path):
    with ProcfileServer(tmp_path, github.environment("token")) as server:
        port = server.url.rpartition(":")[2]
        for host in ("127.0.0.1", "[::1]")[: 1 + socket.has_dualstack_ipv6()]:
            assert server.http.get(f"http://{host}:{port}/healthz").status_code == 200
