"""A database that answers reads and cannot store: the server says so, and recovers."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from bot.cli.check.database import probe_database
from bot.server.storage.database import parse_url
from tests.support.server import execute, report, wait_for

TITLE, BODY = "训练报错", report("evaluator")


def failing_health(server):
    wait_for(lambda: server.get("/healthz").status_code == 503)
    assert server.metric("triage_database_up") == 0
    return server.get("/healthz").json()


def failed_check(database_url):
    [probe] = probe_database(parse_url(database_url))
    assert probe.status == "fail"
    return probe


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux, to limit another process's files")
def test_a_full_disk_is_reported_and_nothing_is_lost_once_there_is_room(start, github, repo, sqlite_url):
    server = start(DATABASE_URL=sqlite_url, TRIAGE_TAKEOVER_SECONDS=5)
    running = repo.open_issue(TITLE, BODY)
    gate = github.hold(method="POST", path="/comments$")
    server.send(*github.take_deliveries())
    wait_for(lambda: gate.held)
    process = psutil.Process(server.process.pid)
    room = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (16 << 10, room[1]))  # Enough for its log alone.
    gate.open()
    wait_for(lambda: running.labels)
    github.take_deliveries()
    refused = repo.open_issue(TITLE, BODY)
    assert server.send(*github.take_deliveries()) == [503]
    assert "disk" in failing_health(server)["cause"]

    process.rlimit(psutil.RLIMIT_FSIZE, room)
    wait_for(lambda: server.get("/healthz").status_code == 200 and refused.answers)
    server.settle()
    assert (len(running.answers), len(refused.answers)) == (1, 1)
    assert server.metric("triage_database_up") == 1


@pytest.mark.parametrize("table", ["triage_backlog", "triage_repositories"])
def test_a_damaged_page_is_reported_once_it_is_met(start, repo, sqlite_url, table):
    server = start(DATABASE_URL=sqlite_url, TRIAGE_CATCH_UP_SECONDS=0.2)
    path = Path(parse_url(sqlite_url).database)
    with closing(sqlite3.connect(path, timeout=30)) as database:
        wait_for(lambda: database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0)
        [page] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
        [size] = database.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert failing_health(server)["database"] == "damaged"
    assert "new database" in failed_check(sqlite_url).fix


def test_postgres_that_turns_read_only_is_reported_until_it_takes_writes_again(start, postgres, postgres_url):
    server = start(DATABASE_URL=postgres_url)
    name = parse_url(postgres_url).database

    def set_read_only(value):
        execute(postgres.url("postgres"), f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
        own_sessions = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
        execute(postgres.url("postgres"), own_sessions)

    set_read_only("on")
    wait_for(lambda: server.get("/healthz").json()["database"] == "unwritable")
    assert server.metric("triage_database_up") == 0
    assert "read-only" in failed_check(postgres_url).detail
    set_read_only("off")
    wait_for(lambda: server.get("/healthz").status_code == 200)


def test_check_fails_on_a_full_disk(sqlite_url, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: psutil.disk_usage(str(path))._replace(free=0))
    assert "disk is full" in failed_check(sqlite_url).detail
