"""Notices that a repository is deleted or uninstalled, and drops what we hold of it."""

from bot.github import models
from bot.github.client import GitHub
from bot.github.errors import Permanent
from bot.github.refs import Repository

# 451 is a repository that GitHub has blocked.
_GONE = (404, 410, 451)


def is_gone(github: GitHub, repository: Repository) -> bool:
    api, path = github.root, f"/repos/{repository.name}"
    try:
        if github.is_app:
            # An installation's token can read any public repository, so that proves nothing.
            installation = api.get(f"{path}/installation").read(models.INSTALLATION)
            if installation.suspended_at:
                return True
            api = github.installation(installation.id)
        return api.get(path).read(models.REPOSITORY).id != repository.id
    except Permanent as error:
        return error.status in _GONE
