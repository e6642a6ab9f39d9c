"""Reads a repository's issues and discussions with all their comments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from bot.github.client import Api
from bot.github.errors import Permanent, Transient, Unauthorized
from bot.github.graphql import nodes, queries
from bot.github.graphql.client import BadCursor, read_all, read_nodes, read_object

Kind = Literal["issue", "discussion"]

# GitHub gives a query ten seconds, and a page of 50 issues takes about half of that.
_LARGEST_PAGE = 50
THREADS_A_REQUEST = 20
_LIST = ("repository", "threads")


@dataclass(frozen=True)
class WholeThread:
    """A thread with every comment, oldest first. A discussion's replies follow the comment that they are under."""

    node: nodes.Thread
    comments: tuple[nodes.Comment, ...]


@dataclass(frozen=True)
class Totals:
    """How many threads of one kind there are, and when the last change to one was."""

    count: int
    changed_at: float


@dataclass(frozen=True)
class Page:
    """Threads, the last changed first. `cursor` is None at the end."""

    threads: list[WholeThread]
    cursor: str | None
    # The length of the whole list, where GitHub knows it.
    total: int | None


class ThreadSource:
    """One repository's threads."""

    def __init__(self, api: Api, repository: str) -> None:
        self._api = api
        self._name = repository
        owner, _, name = repository.partition("/")
        self._variables: dict[str, object] = {"owner": owner, "name": name}
        self._page_size = _LARGEST_PAGE

    def overview(self) -> nodes.Overview | None:
        """The repository under its present name, or None if it is not there for us."""
        return read_object(self._api, queries.OVERVIEW, self._variables, ("repository",), nodes.Overview)

    def totals(self, kind: Kind) -> Totals | None:
        """None if we may not read threads of this kind."""
        found = read_object(self._api, queries.TOTALS[kind], self._variables, _LIST, nodes.Connection[nodes.Updated])
        if found is None:
            return None
        return Totals(found.total_count, max((node.updated_at.timestamp() for node in found.items), default=0))

    def changed_since(self, kind: Kind, since: float, cursor: str | None) -> Page:
        """The next page of the threads that changed at or after `since`."""
        page = self._read_page(kind, since, cursor)
        changed = [node for node in page.items if node.updated_at.timestamp() >= since]
        # Discussions cannot be filtered by time, so their list goes on past the changes.
        next_cursor = page.next_cursor if len(changed) == len(page.items) else None
        total = None if kind == "discussion" and since else page.total_count
        return Page([self._whole(node) for node in changed], next_cursor, total)

    def numbers(self, kind: Kind) -> dict[int, str]:
        """The number and the node id of every thread."""
        found: dict[int, str] = {}
        cursor = None
        while True:
            variables = self._variables | {"after": cursor}
            page = read_object(self._api, queries.NUMBERS[kind], variables, _LIST, nodes.Connection[nodes.Numbered])
            if page is None:
                raise self._vanished(kind)
            found.update((node.number, node.id) for node in page.items)
            if not (cursor := page.next_cursor):
                return found

    def threads(self, ids: Sequence[str]) -> list[WholeThread]:
        """Those of up to THREADS_A_REQUEST threads that still exist, wherever they now are."""
        return [self._whole(node) for node in read_nodes(self._api, queries.THREADS, ids, nodes.Thread, partial=True)]

    def _read_page(self, kind: Kind, since: float, cursor: str | None) -> nodes.Connection[nodes.Thread]:
        """A page too heavy for GitHub is asked for again in smaller parts, and a thread that fails alone is skipped."""
        query, variables = queries.DISCUSSIONS, self._variables | {"after": cursor}
        if kind == "issue":
            query = queries.ISSUES
            variables["since"] = datetime.fromtimestamp(since, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        while True:
            variables["first"] = self._page_size
            alone = self._page_size == 1
            try:
                page = read_object(self._api, query, variables, _LIST, nodes.Connection[nodes.Thread], partial=alone)
            except Transient as error:
                if alone or isinstance(error, Unauthorized | BadCursor):
                    raise
                self._page_size = max(self._page_size // 5, 1)
                continue
            if page is None:
                raise self._vanished(kind)
            self._page_size = min(2 * self._page_size, _LARGEST_PAGE)
            return page

    def _whole(self, node: nodes.Thread) -> WholeThread:
        return WholeThread(node, tuple(self._comments(node)))

    def _comments(self, node: nodes.Thread) -> Iterator[nodes.Comment]:
        for comment in read_all(self._api, queries.MORE_COMMENTS, node.id, node.comments):
            yield comment
            if comment.replies:
                yield from read_all(self._api, queries.MORE_COMMENTS, comment.id, comment.replies)

    def _vanished(self, kind: Kind) -> Permanent:
        return Permanent(f"the {kind}s of {self._name} can no longer be read")
