"""Opens the sync of a repository, or of one that its config names as related."""

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from bot.github.client import ACTIONS_LOGIN, Api, GitHub
from bot.github.graphql.nodes import Overview
from bot.github.graphql.threads import ThreadSource
from bot.history.store import HistoryStore
from bot.server.storage.schema import repositories
from bot.server.sync.sync import Sync


@dataclass(frozen=True)
class Indexer:
    """The way from a repository's name to its sync."""

    github: GitHub
    store: HistoryStore
    give_way: Callable[[], object] = lambda: None

    def open(self, api: Api, name: str, github_id: int | None = None) -> Sync | None:
        """None if the repository is not there for us, or if its name has passed to one with another id."""
        overview = ThreadSource(api, name).overview()
        if overview is None or github_id not in (None, overview.database_id):
            return None
        return self._sync(api, overview)

    def open_related(self, api: Api, name: str) -> Sync | None:
        """None unless the repository is public. Anyone may name it in a config, so our credentials give no right."""
        overview = ThreadSource(api, name).overview()
        if overview and overview.is_public:
            return self._sync(api, overview)
        history = self.store.named(name)
        if history is None or history.public_at is None:
            return None
        if self._is_served(history.github_id):
            self.store.set_public(history, False)
        else:
            self.store.drop(history)
        return None

    def _sync(self, api: Api, overview: Overview) -> Sync:
        # A maintainer who runs `index` with a token of their own wants the feedback on the Action's answers.
        logins = dict.fromkeys((self.github.login().lower(), ACTIONS_LOGIN))
        return Sync(api, self.store, overview, logins, self.give_way)

    def _is_served(self, github_id: int | None) -> bool:
        with self.store.engine.connect() as connection:
            return connection.scalar(sa.select(repositories.c.id).where(repositories.c.id == github_id)) is not None
