"""Every request about a repository as a whole: its details, its files, and what has changed in it."""

import base64
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import takewhile
from urllib.parse import quote

from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent


class NotAFile(Permanent):
    """A folder, a submodule, or a file over 1 MB, whose content GitHub leaves out."""


def read_repository(api: Api, name: str) -> models.RepositoryDetails:
    return api.get(f"/repos/{name}").read(models.RepositoryDetails)


def read_scopes(api: Api, repository: str) -> list[str] | None:
    """A classic token's scopes. No other kind has any."""
    header = api.get(f"/repos/{repository}").headers.get("x-oauth-scopes")
    return None if header is None else header.split(", ")


def list_hooks(api: Api, repository: str) -> list[models.Hook]:
    return list(api.items(f"/repos/{repository}/hooks", models.Hook))


def changed_issues(api: Api, repository: str, after: datetime) -> Iterator[models.Issue]:
    """The issues and pull requests that changed since a time, oldest first."""
    since = after.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    # In this order, and with closed issues, a change during the listing cannot push an item off a page unseen.
    path = f"/repos/{repository}/issues"
    return api.items(path, models.Issue, state="all", since=since, sort="created", direction="asc")


def changed_comments(api: Api, repository: str, after: datetime) -> Iterator[models.Comment]:
    """The comments that were written or edited since a time, newest first."""
    # Without `since`, which this list answers with server errors in a large repository.
    comments = api.items(f"/repos/{repository}/issues/comments", models.Comment, sort="updated", direction="desc")
    return takewhile(lambda comment: comment.updated_at >= after, comments)


def list_folder(api: Api, repository: str, path: str) -> tuple[models.FolderItem, ...]:
    """A folder on the default branch, up to GitHub's limit of 1,000 items. An absent one is empty."""
    content = _read_contents(api, repository, path)
    return tuple(content) if isinstance(content, list) else ()


def read_file(api: Api, repository: str, path: str) -> bytes | None:
    """A file on the default branch, or None if it is absent."""
    content = _read_contents(api, repository, path)
    if content is None:
        return None
    if isinstance(content, list) or content.encoding != "base64":
        raise NotAFile(f"{path}: is not a small file")
    return base64.b64decode(content.content)


def _read_contents(api: Api, repository: str, path: str) -> models.File | list[models.FolderItem] | None:
    try:
        response = api.get(f"/repos/{repository}/contents/{quote(path)}")
    except Permanent as error:
        if error.status == 404:
            return None
        raise
    return response.read(list[models.FolderItem]) if isinstance(response.data, list) else response.read(models.File)
