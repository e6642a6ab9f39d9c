"""A repository's past issues, for a replay. Only reads."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from bot.github.client import Api, GitHub
from bot.github.errors import GitHubError

_PAGE = 100


class IssueListing:
    """Issues and their comments as REST objects."""

    def __init__(self, github: GitHub, repository: str) -> None:
        self._github = github
        self._repository = repository
        self._records: Iterator[dict[str, Any]] | None = None
        self._seen: set[object] = set()

    def next_issue(self) -> dict[str, Any] | None:
        """Open and closed issues, newest first, and then None. After a failure it goes on from the same page."""
        if self._records is None:
            path, page = f"/repos/{self._repository}/issues", len(self._seen) // _PAGE + 1
            query = {"state": "all", "sort": "created", "direction": "desc"}
            self._records = self.api.items(path, dict[str, Any], page=page, **query)
        try:
            for record in self._records:
                # An issue opened meanwhile pushes the last of one page onto the next.
                is_new = record.get("number") not in self._seen
                self._seen.add(record.get("number"))
                if is_new and not record.get("pull_request"):
                    return record
        except GitHubError:
            self._records = None
            raise
        return None

    def comments(self, number: int) -> list[dict[str, Any]]:
        """The first page of them."""
        path = f"/repos/{self._repository}/issues/{number}/comments"
        return self.api.get(path, per_page=_PAGE).read(list[dict[str, Any]])

    @cached_property
    def api(self) -> Api:
        github = self._github
        return github.api(github.repository(self._repository)) if github.is_app else github.root
