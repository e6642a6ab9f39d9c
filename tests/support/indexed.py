"""Threads to index, and ways to fill and read a database as a user would."""

import json
import os
import subprocess
from datetime import timedelta
from pathlib import Path

import sqlalchemy as sa

from bot.history.index.tables import histories, threads
from bot.history.index.thread_store import StoredThread
from bot.server.storage.database import parse_url
from tests.cli.replay.history import crash, lines_of, run

OLD = timedelta(days=40)
REPEATED = "Export stops with KeyError", crash("KeyError: 'glyph_atlas_rows'")
ADVICE = "Set `glyph_atlas_rows: 8` in `configs/export.yml`, then run the export again."


def solved(repository, author="mei"):
    """An old issue like REPEATED, and the comment that fixed it."""
    issue = repository.open_issue(*REPEATED, author=author, age=OLD)
    fix = issue.comment(ADVICE, "maintainer", age=OLD)
    issue.comment("That worked, thanks!", author, age=OLD)
    return issue, fix


def fill(repository, count):
    """Old issues that are like no other, each changed a minute after the last."""
    return [
        repository.open_issue(f"Note {number}", "", f"user{number}", OLD - timedelta(minutes=number))
        for number in range(count)
    ]


def rows(database_url, query):
    with sa.create_engine(parse_url(database_url), poolclass=sa.NullPool).connect() as connection:
        return connection.execute(sa.text(query) if isinstance(query, str) else query).all()


def stored_threads(database_url, repository="acme/ocr"):
    """By number."""
    query = sa.select(threads.c.number, threads.c.source).join(histories)
    stored = rows(database_url, query.where(histories.c.lower_name == repository.lower()))
    return {number: StoredThread.unpacked(source).thread for number, source in stored if source}


def bytes_on_disk(sqlite_url):
    """Read by another process, since closing a file would end the locks that SQLite holds on it in this one."""
    path = Path(parse_url(sqlite_url).database)
    return subprocess.run(["cat", *path.parent.glob(f"{path.name}*")], capture_output=True, check=True).stdout


class Commands:
    """Runs commands on one database, against the stand-in."""

    def __init__(self, github, database_url, folder, credentials="token"):
        self.url, self.folder = database_url, folder
        outer = {name: None for name in os.environ if name.startswith(("GITHUB_", "TRIAGE_"))}
        self.env = (
            outer | github.environment(credentials) | {"DATABASE_URL": database_url, "GITHUB_WEBHOOK_SECRET": None}
        )

    def run(self, *arguments, **variables):
        return run(*arguments, env=self.env | variables)

    def succeed(self, *arguments, **variables):
        result = self.run(*arguments, **variables)
        assert result.exit_code == 0, result.output
        return result

    def index(self, repository="acme/ocr"):
        return self.succeed("index", repository).stdout

    def threads(self, repository="acme/ocr"):
        return stored_threads(self.url, repository)

    def related(self, repository="acme/ocr", report=REPEATED):
        path = self.folder / "report.json"
        path.write_text(json.dumps({"title": report[0], "body": report[1]}), encoding="utf-8")
        return lines_of(self.succeed("diagnose", "--repo", repository, "--json", path))[0]["related"]

    def stats(self, *arguments):
        """By rule."""
        return {line.pop("rule"): line for line in lines_of(self.succeed("stats", "--json", *arguments))}
