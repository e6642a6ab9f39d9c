"""The Action's index: a SQLite file that a scheduled run builds, and that issue runs restore from the cache."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from bot.cli.action.log import say
from bot.cli.index.github import GitHubRun, explained
from bot.cli.options import UsageError, catalog_or_exit
from bot.cli.patience import Retrying
from bot.cli.stats.page import write_stats_page
from bot.cli.stored import opened_store
from bot.github.client import GitHub
from bot.github.errors import GitHubError, RetryLater
from bot.github.refs import REPOSITORY_NAME, Repository
from bot.github.settings import Settings
from bot.history.index import SearchIndex
from bot.history.store import HistoryStore
from bot.patterns import contains
from bot.server.feedback.store import AnswerStore
from bot.server.storage import database
from bot.server.sync.indexer import Indexer
from bot.triage.update import Triage

DATABASE = "index.sqlite"
STATS_PAGE = "stats.html"
_PATIENCE = 300


def build_index(settings: Settings, folder: Path) -> None:
    """Bring the index in this folder up to date, and write the stats page beside it."""
    name = os.environ.get("GITHUB_REPOSITORY", "")
    if not contains(REPOSITORY_NAME, name):
        raise UsageError("GITHUB_REPOSITORY is not OWNER/REPO")
    url = _prepared(folder)
    catalog = catalog_or_exit(settings.triage_responses)
    with closing(Triage(settings, catalog)) as triage, opened_store(url, create=True) as store, explained(name):
        run = GitHubRun(triage, store, Retrying(_PATIENCE, partial(say, err=True)))
        try:
            for line in run.index(name, with_related=True).splitlines():
                say(line)
        except RetryLater:
            say(f"{name}: GitHub's rate limit is spent. The next run goes on from here.")
        history = store.named(name)
        with store.engine.connect() as connection:
            write_stats_page(folder / STATS_PAGE, connection, history, "both")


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


class RestoredIndex:
    """What an issue run knows of the past. Whatever is wrong with it, the issue is still answered from the rules."""

    def __init__(self, folder: Path) -> None:
        self._is_present = (folder / DATABASE).is_file()
        self._store = HistoryStore(database.connect(_url(folder)))
        self.library = SearchIndex(self._store)
        self._muted: frozenset[str] = frozenset()

    def load(self, github: GitHub, repository: Repository) -> None:
        """Add the issues that changed since the index was saved, and load it."""
        if not self._is_present:
            say("No index was restored, so no earlier thread is linked. A scheduled or manual run builds it.", err=True)
            return
        try:
            with database.explained(self._store.engine.url):
                self._read_latest(github, repository)
                self._muted = AnswerStore(self._store.engine).muted_rules(repository.id)
                self.library.register(repository.name, repository.id)
                self.library.refresh()
        except database.DatabaseError as error:
            say(f"Going on without the index: {error.problem}", err=True)

    def muted_rules(self, _repository: Repository) -> frozenset[str]:
        return self._muted

    def close(self) -> None:
        self.library.close()
        self._store.engine.dispose()

    def _read_latest(self, github: GitHub, repository: Repository) -> None:
        try:
            if sync := Indexer(github, self._store).open(github.api(repository), repository.name, repository.id):
                sync.read_latest()
        except GitHubError as error:
            say(f"Using the index as it was saved: {error}", err=True)
