"""The Action's index: a SQLite file that a scheduled run builds, and that issue runs restore from the cache."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import click
import sqlalchemy as sa

from bot.cli.action.log import say
from bot.cli.index.github import explained, summary, sync_to_the_end
from bot.cli.options import UsageError, catalog_or_exit, store_or_exit
from bot.cli.retrying import Retrying
from bot.cli.stats.page import write_stats_page
from bot.github.client import GitHub
from bot.github.errors import GitHubError, Permanent, RetryLater
from bot.github.refs import REPOSITORY_NAME, Repository
from bot.github.settings import Settings
from bot.history.index.store import HistoryStore
from bot.history.index.stored import SearchIndex
from bot.patterns import contains
from bot.server.feedback.store import AnswerStore
from bot.server.inbox_issue.update import UnusableInbox, update_inbox_issue
from bot.server.storage import database
from bot.server.sync.sync import open_sync
from bot.triage.diagnoser import MutedRules
from bot.triage.update import Triage

DATABASE = "index.sqlite"
STATS_PAGE = "stats.html"
_LONGEST_PAUSE = 300


def build_index(settings: Settings, folder: Path) -> None:
    """Bring the index in this folder up to date, write the stats page beside it, and update the inbox issue."""
    name = os.environ.get("GITHUB_REPOSITORY", "")
    if not contains(REPOSITORY_NAME, name):
        raise UsageError("GITHUB_REPOSITORY is not OWNER/REPO")
    url = _prepared(folder)
    catalog = catalog_or_exit(settings.triage_responses)
    with closing(Triage(settings, catalog)) as triage, store_or_exit(create=True, url=url) as store, explained(name):
        retrying = Retrying(_LONGEST_PAUSE, partial(say, err=True))
        is_current = False
        try:
            for sync in sync_to_the_end(triage, store, name, retrying, lambda text, done: None):
                for line in summary(store, sync):
                    say(line)
                is_current = True
        except RetryLater:
            say(f"{name}: GitHub's rate limit is spent. The next run goes on from here.")
        history = store.named(name)
        with store.engine.connect() as connection:
            write_stats_page(folder / STATS_PAGE, connection, history, "both")
        if is_current:
            _update_inbox_issue(triage, store, name)


def _update_inbox_issue(triage: Triage, store: HistoryStore, name: str) -> None:
    """A write that may have landed is not tried again here. The next run sees whether it did."""
    try:
        if line := update_inbox_issue(triage, store, triage.github.repository(name)):
            say(line)
    except UnusableInbox as error:
        say(f"{name}: {error}", err=True)
    except Permanent as error:
        say(f"Error: {name}: the inbox issue: {error}. Does the job grant `issues: write`?", err=True)
        raise click.exceptions.Exit(1) from None
    except GitHubError as error:
        say(f"{name}: the inbox issue waits for the next run: {error}", err=True)


def _prepared(folder: Path) -> sa.URL:
    """A file that cannot be used would be restored for ever, and all in it can be read again: so it is replaced."""
    url = _url(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            database.prepare(url)
        except database.DatabaseError as error:
            say(f"Starting the index again: {error.problem}", err=True)
            for path in folder.glob(f"{DATABASE}*"):
                path.unlink()
    except OSError as error:
        raise UsageError(f"TRIAGE_INDEX: {folder}: {error.strerror}") from None
    return url


def _url(folder: Path) -> sa.URL:
    return sa.URL.create("sqlite", database=str((folder / DATABASE).resolve()))


def use_restored_index(
    settings: Settings, folder: Path, repository: Repository, update: Callable[[SearchIndex, MutedRules], None]
) -> bool:
    """Call `update` with what the folder knows of the past. False if it has no index, or one that fails."""
    if not (folder / DATABASE).is_file():
        say("No index was restored, so no earlier thread is linked. A scheduled or manual run builds it.", err=True)
        return False
    try:
        with database.open_store(_url(folder), create=False) as store:
            _read_latest(settings, store, repository)
            index = SearchIndex(store)
            index.register(repository.name, repository.id)
            muted = AnswerStore(store.engine).muted_rules(repository.id)
            update(index, lambda _: muted)
    except database.DatabaseError as error:
        say(f"Going on without the index: {error.problem}", err=True)
        return False
    return True


def _read_latest(settings: Settings, store: HistoryStore, repository: Repository) -> None:
    """Add the issues that changed since the index was saved."""
    try:
        with closing(GitHub(settings)) as github:
            if sync := open_sync(github.api(repository), store, repository, github.login()):
                sync.read_latest()
    except GitHubError as error:
        say(f"Using the index as it was saved: {error}", err=True)
