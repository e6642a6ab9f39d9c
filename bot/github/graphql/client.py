"""Sends GraphQL queries, and reads the errors that GitHub puts inside a 200."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel

from bot.github.client import Api
from bot.github.errors import Permanent, Transient, Unauthorized
from bot.github.graphql.nodes import Connection
from bot.github.graphql.queries import without_pins
from bot.github.responses import Response

# What is deleted, or not ours to see, comes as null with one of these. The rest of the reply is sound.
_ABSENT = ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES")
_NO_ENDPOINT = (404, 405)
_LARGEST_PAGE = 100
# Each time-out costs further points, so a page that had to shrink is slow to grow again.
_SUCCESSES_TO_GROW = 25

Model = TypeVar("Model", bound=BaseModel)
Value = TypeVar("Value")


class NoGraphQL(Permanent):
    """The server has no GraphQL, or an older schema than our queries need."""


class BadCursor(Transient):
    """A stored place in a list that GitHub no longer knows."""


class PartialReply(Transient):
    """GitHub answered, but failed to load part of what was asked for."""


class _QueryError(BaseModel):
    type: str = ""
    message: str = ""
    # Absent if the query was refused as a whole, before it ran.
    path: list[str | int] | None = None
    extensions: dict[str, Any] = {}

    def as_exception(self) -> Permanent | Transient:
        reason = " ".join(f"GraphQL: {self.type} {self.message}".split())[:200]
        if self.type.startswith("INVALID_CURSOR"):
            return BadCursor(reason)
        if self.extensions.get("code") in ("undefinedField", "undefinedType", "argumentNotAccepted"):
            return NoGraphQL(reason)
        if self.type in _ABSENT:
            return Permanent(reason)
        return PartialReply(reason) if self.path else Transient(reason)


class _ReplyBody(BaseModel):
    data: dict[str, Any] | None = None
    errors: list[_QueryError] | None = None


@dataclass(frozen=True)
class QueryResult:
    """A reply's data, and the errors that mean more than that something is absent."""

    response: Response
    data: dict[str, Any]
    errors: list[_QueryError]

    def read(self, model: type[Model], *path: str) -> Model | None:
        """The object at `path`, or None if it is absent. Raises if any part of the reply failed."""
        if self.errors:
            raise self.errors[0].as_exception()
        data: Any = self.data
        for key in path:
            data = data.get(key) if isinstance(data, dict) else None
        return None if data is None else self._validated(model, data)

    def read_nodes(self, model: type[Model]) -> tuple[list[Model], set[int]]:
        """The nodes that exist and came whole, and the positions of those that failed."""
        failed = set()
        for error in self.errors:
            match error.path:
                case ["nodes", int(position), *_]:
                    failed.add(position)
                case _:
                    raise error.as_exception()
        found = enumerate(self.data.get("nodes") or ())
        return [self._validated(model, node) for position, node in found if node and position not in failed], failed

    def _validated(self, model: type[Model], data: object) -> Model:
        return replace(self.response, data=data).read(model)


class PageSize:
    """How much to ask for at once. GitHub gives a query ten seconds, and fails one that takes longer."""

    def __init__(self, largest: int) -> None:
        self._largest = self._size = largest
        self._successes = 0

    def request(self, send: Callable[[int], Value], wanted: int = _LARGEST_PAGE) -> Value:
        """Call `send` with a size, and with half of it for as long as that is too heavy."""
        while True:
            size = min(self._size, wanted)
            try:
                value = send(size)
            except (Unauthorized, BadCursor):
                raise
            except Transient:
                self._successes = 0
                if size == 1:  # Then weight was not the cause.
                    self._size = self._largest
                    raise
                self._size = size // 2
            else:
                self._successes += 1
                if self._successes % _SUCCESSES_TO_GROW == 0:
                    self._size = min(2 * self._size, self._largest)
                return value


class GraphQLClient:
    """A series of queries, sent one at a time. `points` is what they have cost of the hourly limit.

    GitHub allows 60 s of its CPU a minute, and beyond that refuses the requests of our answers too. So with `pause`,
    each query waits for as long as the last one took.
    """

    def __init__(self, api: Api, *, pause: bool = False) -> None:
        self.points = 0
        self._api = api
        self._pause = pause
        self._resume_at = 0.0
        self._has_pins = True
        self._page_size = PageSize(_LARGEST_PAGE)

    def send(self, query: str, **variables: object) -> QueryResult:
        if self._has_pins:
            try:
                return self._send(query, variables)
            except NoGraphQL as error:
                if "pinnedIssueComment" not in str(error):
                    raise
                self._has_pins = False
        return self._send(without_pins(query), variables)

    def _send(self, query: str, variables: Mapping[str, object]) -> QueryResult:
        response = self._post({"query": query, "variables": variables})
        body = response.read(_ReplyBody)
        errors = [error for error in body.errors or () if not (error.type in _ABSENT and error.path)]
        if body.data is None:
            raise errors[0].as_exception() if errors else Transient(f"{response.request}: the reply has no data")
        match body.data:
            case {"rateLimit": {"cost": int(cost)}}:
                self.points += cost
        return QueryResult(response, body.data, errors)

    def read_all(self, query: str, node_id: str, first_page: Connection[Model]) -> Iterator[Model]:
        """The items of a node's list, from its first page on. `query` calls the list `more`."""
        page: Connection[Model] | None = first_page
        while page:  # None if the node was deleted meanwhile.
            yield from page.items
            if page.next_cursor is None:
                return
            page = self._page_size.request(partial(self._next_page, query, node_id, page))

    def _next_page(self, query: str, node_id: str, page: Connection[Model], size: int) -> Connection[Model] | None:
        return self.send(query, id=node_id, after=page.next_cursor, first=size).read(type(page), "node", "more")

    def _post(self, body: Mapping[str, object]) -> Response:
        if self._pause:
            time.sleep(max(self._resume_at - time.monotonic(), 0))
        began = time.monotonic()
        try:
            return self._api.send("POST", self._api.graphql_url, body)
        except Permanent as error:
            if error.status in _NO_ENDPOINT:
                raise NoGraphQL(f"this server has no GraphQL ({error})") from None
            raise
        finally:
            ended = time.monotonic()
            self._resume_at = ended + (ended - began)
