"""Sends a GraphQL query, and raises the errors that GitHub puts inside a 200."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from bot.github.client import Api
from bot.github.errors import Permanent, Transient
from bot.github.graphql.nodes import Connection, Node
from bot.github.responses import Response

# What is deleted, or not ours to see, comes as null with one of these. The rest of the reply is sound.
_ABSENT = ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES")
_NO_ENDPOINT = (404, 405)

Model = TypeVar("Model", bound=Node)


class NoGraphQL(Permanent):
    """The server has no GraphQL, or an older schema than our queries need."""


class BadCursor(Transient):
    """A stored place in a list that GitHub no longer knows."""


class _Error(BaseModel):
    type: str = ""
    message: str = ""
    # Absent if the query was refused as a whole, before it ran.
    path: list[str | int] | None = None
    extensions: dict[str, Any] = {}


class _Envelope(BaseModel):
    data: dict[str, Any] | None = None
    errors: list[_Error] | None = None


def read_object(
    api: Api,
    query: str,
    variables: Mapping[str, object],
    path: Sequence[str],
    model: type[Model],
    *,
    partial: bool = False,
) -> Model | None:
    """The object at `path` in the reply, or None if it is absent. `partial` accepts a reply with failed fields."""
    response = _send(api, query, variables, partial=partial)
    data = response.data
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    if data is None:
        return None
    found: Model = replace(response, data=data).read(_adapter(model))
    return found


def read_nodes(api: Api, query: str, ids: Sequence[str], model: type[Model], *, partial: bool = False) -> list[Model]:
    """Those of up to 100 nodes that still exist."""
    response = _send(api, query, {"ids": list(ids)}, partial=partial)
    return [replace(response, data=node).read(_adapter(model)) for node in response.data.get("nodes") or () if node]


def read_all(api: Api, query: str, node_id: str, page: Connection[Model]) -> Iterator[Model]:
    """The items of a node's list, from its first page on. `query` calls the list `more`."""
    while True:
        yield from page.items
        if page.next_cursor is None:
            return
        more = read_object(api, query, {"id": node_id, "after": page.next_cursor}, ("node", "more"), type(page))
        if more is None:  # It was deleted meanwhile.
            return
        page = more


def _send(api: Api, query: str, variables: Mapping[str, object], *, partial: bool) -> Response:
    """The response, with the reply's `data` for its own."""
    try:
        response = api.send("POST", api.graphql_url, {"query": query, "variables": variables})
    except Permanent as error:
        if error.status in _NO_ENDPOINT:
            raise NoGraphQL(f"this server has no GraphQL ({error})") from None
        raise
    envelope = response.read(_adapter(_Envelope))
    for failure in envelope.errors or ():
        if failure.type in _ABSENT and failure.path:
            continue
        if not partial or not envelope.data:
            raise _as_exception(failure)
    if envelope.data is None:
        raise Transient(f"{response.request}: the reply has no data")
    return replace(response, data=envelope.data)


def _as_exception(error: _Error) -> Permanent | Transient:
    reason = " ".join(f"GraphQL: {error.type} {error.message}".split())[:200]
    if error.type.startswith("INVALID_CURSOR"):
        return BadCursor(reason)
    if error.extensions.get("code") in ("undefinedField", "undefinedType", "argumentNotAccepted"):
        return NoGraphQL(reason)
    if error.type in _ABSENT:
        return Permanent(reason)
    return Transient(reason)


@cache
def _adapter(model: type[BaseModel]) -> TypeAdapter[Any]:
    return TypeAdapter(model)
