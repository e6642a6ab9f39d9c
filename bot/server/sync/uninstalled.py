"""Notices that a repository is deleted or uninstalled, and drops what we hold of it."""

import logging

import sqlalchemy as sa

from bot.github import models
from bot.github.client import GitHub
from bot.github.errors import Permanent
from bot.github.refs import Repository
from bot.history.tables import histories
from bot.server.storage.database import upsert
from bot.server.storage.repositories import Record
from bot.server.storage.schema import departures, repositories

log = logging.getLogger(__name__)

# 451 is a repository that GitHub has blocked.
_GONE = (404, 410, 451)


class Departures:
    """Only the start of service is kept. A delivery or the App's list brings the repository back, and it then holds."""

    def __init__(self, engine: sa.Engine, github: GitHub) -> None:
        self._engine = engine
        self._github = github

    def drop_if_gone(self, record: Record) -> bool:
        """Ask GitHub about the repository itself: any other request may fail for reasons of its own."""
        repository = record.repository
        if not self._is_gone(repository):
            return False
        start = {"served_since": record.served_since}
        remember = upsert(self._engine, departures).values(repository_id=repository.id, **start)
        from_export = histories.c.github_id.is_(None) & (histories.c.lower_name == repository.name.lower())
        with self._engine.begin() as connection:
            connection.execute(remember.on_conflict_do_update(index_elements=["repository_id"], set_=start))
            connection.execute(repositories.delete().where(repositories.c.id == repository.id))
            connection.execute(histories.delete().where((histories.c.github_id == repository.id) | from_export))
        log.warning("%s: dropped with its index: it is deleted, or no longer open to us", repository.name)
        return True

    def _is_gone(self, repository: Repository) -> bool:
        api, path = self._github.root, f"/repos/{repository.name}"
        try:
            if self._github.is_app:
                # An installation's token can read any public repository, so that proves nothing.
                installation = api.get(f"{path}/installation").read(models.INSTALLATION)
                if installation.suspended_at:
                    return True
                api = self._github.installation(installation.id)
            return api.get(path).read(models.REPOSITORY).id != repository.id
        except Permanent as error:
            return error.status in _GONE
