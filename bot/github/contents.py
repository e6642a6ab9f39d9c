"""The files on a repository's default branch. What we may not read counts as absent."""

import base64
from urllib.parse import quote

from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent


def list_folder(api: Api, repository: str, path: str) -> tuple[models.FolderItem, ...]:
    """Up to 1,000 items, which is GitHub's limit."""
    content = _get(api, repository, path)
    return tuple(content) if isinstance(content, list) else ()


def read_file(api: Api, repository: str, path: str) -> bytes | None:
    """None also for a file over 1 MB, whose content GitHub leaves out."""
    content = _get(api, repository, path)
    if isinstance(content, models.File) and content.encoding == "base64":
        return base64.b64decode(content.content)
    return None


def _get(api: Api, repository: str, path: str) -> models.File | list[models.FolderItem] | None:
    try:
        return api.get(f"/repos/{repository}/contents/{quote(path)}").read(models.FILE)
    except Permanent as error:
        if error.status in (403, 404):
            return None
        raise
