"""Reads issues and discussions with all their comments: a few by number, or a repository's in bulk."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.graphql import queries
from bot.github.graphql.client import GraphQLClient, PageSize, PartialReply
from bot.github.graphql.nodes import CommentNode, Connection, ListedThread, RepositoryNode, ThreadNode

Kind = Literal["issue", "discussion"]

# GitHub gives a query ten seconds, and 50 issues take about half of that.
THREADS_A_REQUEST = 50


@dataclass(frozen=True)
class WholeThread:
    """A thread with every comment, oldest first. A discussion's replies follow the comment that they are under."""

    thread: ThreadNode
    comments: tuple[CommentNode, ...]


@dataclass(frozen=True)
class ThreadBatch:
    """What came of one request. A thread that is in `ids` alone no longer exists."""

    ids: Sequence[str]
    threads: list[WholeThread]
    # The ids of those that GitHub failed to load whole.
    failed: set[str]


def read_threads(api: Api, wanted: Sequence[tuple[str, int]]) -> dict[tuple[str, int], WholeThread]:
    """A few threads, by repository name and number. One that is deleted, transferred or not ours to read is absent."""
    if not wanted:
        return {}
    variables: dict[str, object] = {}
    for position, (repository, number) in enumerate(wanted):
        owner, _, name = repository.partition("/")
        variables |= {f"owner{position}": owner, f"name{position}": name, f"number{position}": number}
    client = GraphQLClient(api)
    result = client.send(queries.threads_by_number(len(wanted)), **variables)
    found = {}
    for position, key in enumerate(wanted):
        for kind in ("issue", "discussion"):
            if thread := result.read(ThreadNode, f"thread{position}", kind):
                found[key] = _whole(client, thread)
    return found


class ThreadSource:
    """One repository's threads in bulk. Lists are light, and the heavy threads are then read by id."""

    def __init__(self, api: Api, repository: str) -> None:
        self.api = api
        self.client = GraphQLClient(api, pause=True)
        self._owner, _, self._name = repository.partition("/")
        self._batch_size = PageSize(THREADS_A_REQUEST)

    def overview(self) -> RepositoryNode | None:
        """The repository under its present name, or None if it is not there for us."""
        return self.client.send(queries.OVERVIEW, owner=self._owner, name=self._name).read(RepositoryNode, "repository")

    def last_changed(self, kind: Kind) -> Connection[ListedThread] | None:
        """The first page of the threads, the last changed first. None if we may not read threads of this kind."""
        return self._list(queries.LAST_CHANGED[kind], None)

    def changed_before(self, kind: Kind, cursor: str) -> Connection[ListedThread]:
        """A further page of that list."""
        return self._list_or_raise(queries.LAST_CHANGED, kind, cursor)

    def node_ids(self, kind: Kind) -> dict[int, str]:
        """The node id of every thread, by number."""
        found: dict[int, str] = {}
        cursor = None
        while True:
            page = self._list_or_raise(queries.OLDEST, kind, cursor)
            found.update((thread.number, thread.id) for thread in page.items)
            if not (cursor := page.next_cursor):
                return found

    def read(self, kind: Kind, ids: Sequence[str]) -> ThreadBatch:
        """As many of the first of these threads as one request can bring, wherever they now are."""
        return self._batch_size.request(partial(self._read_batch, kind, ids), len(ids))

    def _read_batch(self, kind: Kind, ids: Sequence[str], size: int) -> ThreadBatch:
        ids = list(ids[:size])
        found, positions = self.client.send(queries.THREADS[kind], ids=ids).read_nodes(ThreadNode)
        # A query that takes too much fails in all that is left. One thread that fails alone is no reason to shrink.
        if len(positions) > 1:
            raise PartialReply(f"GraphQL: {len(positions)} of {size} threads failed to load")
        threads, failed = [], {ids[position] for position in positions}
        for thread in found:
            try:
                threads.append(_whole(self.client, thread))
            except PartialReply:
                failed.add(thread.node_id)
        return ThreadBatch(ids, threads, failed)

    def _list(self, query: str, cursor: str | None) -> Connection[ListedThread] | None:
        result = self.client.send(query, owner=self._owner, name=self._name, after=cursor)
        return result.read(Connection[ListedThread], "repository", "threads")

    def _list_or_raise(self, query: Mapping[str, str], kind: Kind, cursor: str | None) -> Connection[ListedThread]:
        page = self._list(query[kind], cursor)
        if page is None:
            raise Permanent(f"the {kind}s of {self._owner}/{self._name} can no longer be read")
        return page


def _whole(client: GraphQLClient, thread: ThreadNode) -> WholeThread:
    return WholeThread(thread, tuple(_comments(client, thread)))


def _comments(client: GraphQLClient, thread: ThreadNode) -> Iterator[CommentNode]:
    for comment in client.read_all(queries.MORE_COMMENTS, thread.node_id, thread.first_comments):
        yield comment
        if comment.replies:
            yield from client.read_all(queries.MORE_COMMENTS, comment.node_id, comment.replies)
