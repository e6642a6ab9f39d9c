"""The databases that earlier releases wrote open whole under this one.

Each dump has acme/ocr with a solved issue (1), a deleted one (2) and an answered one (3), and jobs that were running
(4), delayed (5) and queued (8) when the release was killed. A release that stores something new adds its own dumps.
"""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from bot.history.index.store import HistoryStore
from bot.history.index.thread_store import StoredThread, ThreadStore
from bot.history.threads import PastThread
from bot.server.storage import database, migrations
from tests.support.indexed import REPEATED, Commands, bytes_on_disk, rows, solved, stored_threads
from tests.support.server import report, wait_for

pytestmark = pytest.mark.slow
SECRET = "hunter2-made-up"
each_release = pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])


def restore(release, database_url):
    url = database.parse_url(database_url)
    script = Path(__file__).with_name("stored").joinpath(f"{release}-{url.get_backend_name()}.sql").read_text("utf-8")
    if url.get_backend_name() == "sqlite":
        with closing(sqlite3.connect(url.database)) as connection:
            # As most builds of SQLite have it.
            connection.executescript(f"PRAGMA secure_delete = OFF; PRAGMA journal_mode = WAL; {script}")
    else:
        with psycopg.connect(database_url) as connection:
            connection.execute(script)
    return url


def engine_of(url):
    return sa.create_engine(url, poolclass=sa.NullPool)


def layout(url):
    """The columns and the indexes of our tables."""
    inspector = sa.inspect(engine_of(url))
    return {
        table: (
            {(column["name"], str(column["type"]), column["nullable"]) for column in inspector.get_columns(table)},
            {(index["name"], *index["column_names"]) for index in inspector.get_indexes(table)},
        )
        for table in inspector.get_table_names()
        if table.startswith("triage_")
    }


@pytest.fixture
def issues(github):
    """The stand-in as the dumps left it, by number. Neither catch-up nor a sync can make up for what is lost."""
    repository = github.repository("acme/ocr")
    github.repository("acme/clock")
    solved(repository)
    for number in range(2, 9):
        repository.open_issue(*(REPEATED if number == 8 else ("训练报错", report("evaluator"))), f"user{number}")
    github.take_deliveries()
    github.fail("500", path="/issues(/comments)?$", method="GET", times=None)
    github.graphql.enabled = False
    return repository.issues


@each_release
def test_the_stored_jobs_run_and_find_the_stored_threads(release, issues, start, database_url):
    restore(release, database_url)
    server = start(DATABASE_URL=database_url, TRIAGE_TAKEOVER_SECONDS=2)
    server.settle()
    assert [len(issues[number].answers) for number in (4, 5)] == [1, 1]
    if release != "0.1.0":
        assert "acme/ocr/issues/1#issuecomment-1004" in issues[8].answers[0].body
    assert server.metric("triage_failed_issues") == 0
    assert "Traceback" not in server.log


def test_stored_syncs_run_whether_they_were_waiting_or_running(issues, start, sqlite_url):
    with engine_of(restore("0.2.0", sqlite_url)).begin() as connection:
        stored = connection.scalars(
            sa.text("SELECT workflow_uuid FROM workflow_status WHERE name = 'sync_history'")
        ).all()
        connection.exec_driver_sql("DELETE FROM operation_outputs WHERE workflow_uuid LIKE 'sync-%'")
        connection.exec_driver_sql("UPDATE workflow_status SET status = 'ENQUEUED' WHERE name = 'sync_history'")
        connection.exec_driver_sql(
            "UPDATE workflow_status SET status = 'PENDING' WHERE workflow_uuid = ?", (stored[0],)
        )
    server = start(DATABASE_URL=sqlite_url)
    ran = "SELECT workflow_uuid FROM workflow_status WHERE status = 'SUCCESS'"
    wait_for(lambda: set(stored) <= {job for (job,) in rows(sqlite_url, ran)})
    assert server.metric("triage_syncs_total") >= len(stored)


def test_a_stored_job_that_keeps_killing_its_process_is_set_aside(issues, start, sqlite_url):
    with engine_of(restore("0.2.0", sqlite_url)).begin() as connection:
        connection.exec_driver_sql("UPDATE workflow_status SET recovery_attempts = 99 WHERE status = 'PENDING'")
    server = start(DATABASE_URL=sqlite_url, TRIAGE_TAKEOVER_SECONDS=2)
    server.settle()
    assert (issues[4].answers, server.metric("triage_failed_issues")) == ([], 1)
    assert f"{issues[4].ref}: gave up: its process died" in server.log


@each_release
def test_several_at_once_arrive_at_the_tables_of_a_new_database(release, database_url):
    url = restore(release, database_url)
    jobs = rows(database_url, "SELECT * FROM triage_backlog")
    with ThreadPoolExecutor(4) as starting:
        list(starting.map(database.prepare, [url] * 4))
    assert rows(database_url, "SELECT * FROM triage_backlog") == jobs
    # Under 0.1.0, acme/clock's first issue claimed to be from the next century.
    started = rows(database_url, "SELECT name FROM triage_repositories WHERE served_since IS NOT NULL")
    assert started == [("acme/ocr",)]

    migrated = layout(url)
    migrations.metadata.drop_all(engine_of(url))
    with ThreadPoolExecutor(4) as starting:
        list(starting.map(database.prepare, [url] * 4))
    assert migrated == layout(url)


def test_threads_and_feedback_are_kept_without_their_secrets(github, database_url, tmp_path):
    url = restore("0.2.0", database_url)
    before = stored_threads(database_url)
    assert before[1].model_dump_json().count(SECRET) == 2

    commands = Commands(github, database_url, tmp_path)
    [link] = commands.related()
    assert link["fix_url"] == "https://github.com/acme/ocr/issues/1#issuecomment-1004"
    assert commands.stats()["fluid-removed"]["wrong"] == 1
    assert rows(database_url, "SELECT issue_title FROM triage_answers") == [("Fails with password=***",)]
    for number, thread in before.items():
        assert commands.threads()[number].model_dump_json() == thread.model_dump_json().replace(SECRET, "***")

    engine = engine_of(url)
    deleted = StoredThread(thread=PastThread(number=2, title="Read before it was deleted"))
    ThreadStore(engine, HistoryStore(engine).named("acme/ocr")).note_opening_post(deleted)
    assert sorted(commands.threads()) == [1, 3]


def test_the_sqlite_files_become_private_and_keep_no_old_bytes(sqlite_url):
    url = restore("0.2.0", sqlite_url)
    Path(url.database).chmod(0o644)
    # While it is open, the log stays.
    with closing(sqlite3.connect(url.database, isolation_level=None)) as earlier:
        earlier.execute("PRAGMA secure_delete = OFF")
        earlier.execute("CREATE TABLE deleted AS SELECT ?", ["zebrafinch" * 100_000])
        earlier.execute("DROP TABLE deleted")
        [(source,)] = earlier.execute("SELECT source FROM triage_threads WHERE number = 1")
        old = [SECRET.encode(), b"zebrafinch", source[20:60]]
        assert all(piece in bytes_on_disk(sqlite_url) for piece in old)
        database.prepare(url)
        assert [piece for piece in old if piece in bytes_on_disk(sqlite_url)] == []
        assert [path.stat().st_mode & 0o777 for path in Path(url.database).parent.glob("*.sqlite*")] == [0o600] * 3


def test_an_upgrade_that_is_cut_off_before_any_commit_is_finished_by_the_next_start(github, database_url, tmp_path):
    url = restore("0.2.0", database_url)

    def cut_off_after(commits):
        engine, allowed = database.connect(url), iter(range(commits))

        @sa.event.listens_for(engine, "commit")
        def count(connection):
            if next(allowed, None) is None:
                connection.invalidate()
                raise InterruptedError

        try:
            migrations.migrate(engine)
        except InterruptedError:
            return True
        finally:
            engine.dispose()

    # Each start is cut off at its first commit, and the next gets a little further.
    cuts = 0
    for commits in (0, 1, 0, 1, 0, 1, 0, 1, 2, 0):
        cuts += bool(cut_off_after(commits))
    assert cuts > len(migrations.MIGRATIONS)
    commands = Commands(github, database_url, tmp_path)
    assert [link["number"] for link in commands.related()] == [1]
    assert SECRET not in str(commands.threads())


def test_it_waits_for_another_process_that_is_creating_the_sqlite_file(sqlite_url):
    url = database.parse_url(sqlite_url)
    with closing(sqlite3.connect(url.database, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        threading.Timer(0.3, other.rollback).start()
        database.prepare(url)
    assert rows(sqlite_url, "PRAGMA journal_mode") == [("wal",)]
