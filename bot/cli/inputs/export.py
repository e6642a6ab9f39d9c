"""Reads the issues of an export, as `gh issue list --json` and GitHub's REST API write them."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic_core import PydanticUseDefault

from bot.cli.inputs.json_stream import JsonStream
from bot.patterns import encodable


@dataclass(frozen=True)
class PastIssue:
    """An issue to replay."""

    # What people and `rules new --issue` call it: its number, else its id, else its place in the export.
    name: str
    number: int | None
    title: str
    body: str
    url: str | None = None
    # The reporter's own.
    comments: tuple[str, ...] = ()
    by_bot: bool = False
    pull_request: bool = False


@dataclass(frozen=True)
class Problem:
    """A part of the source that could not be read."""

    reason: str
    place: str | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" if self.place else self.reason


def _whole_characters(value: Any) -> Any:
    """Null is no text. Half of a surrogate pair, which JSON can spell, is no character."""
    if value is None:
        return ""
    return encodable(value) if isinstance(value, str) else value


def _person(value: Any) -> Any:
    return value if isinstance(value, dict) else {"login": value}


def _or_default(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise PydanticUseDefault from None


_Text = Annotated[str, BeforeValidator(_whole_characters)]
# A diagnosis needs only the title and the body, so any other key in a shape of its own is passed over.
_OPTIONAL = WrapValidator(_or_default)


class _Author(BaseModel):
    login: _Text = ""
    type: _Text = ""
    is_bot: bool = False


class _Post(BaseModel):
    body: _Text = ""
    author: Annotated[_Author, BeforeValidator(_person), _OPTIONAL] = Field(
        default=_Author(), validation_alias=AliasChoices("author", "user")
    )


class _Record(_Post):
    title: _Text = ""
    number: Annotated[int | None, _OPTIONAL] = None
    id: Annotated[_Text | int, _OPTIONAL] = ""
    url: Annotated[_Text, _OPTIONAL] = Field(default="", validation_alias=AliasChoices("html_url", "url"))
    comments: Annotated[tuple[_Post, ...], _OPTIONAL] = ()
    pull_request: Any = None

    def issue(self, place: int) -> PastIssue:
        return PastIssue(
            name=str(self.number or self.id or place),
            number=self.number,
            title=self.title,
            body=self.body,
            url=self.url or None,
            comments=self._own_comments(),
            by_bot=self.author.is_bot or self.author.type == "Bot",
            pull_request=self.pull_request is not None or self.url.endswith(f"/pull/{self.number}"),
        )

    def _own_comments(self) -> tuple[str, ...]:
        reporter = self.author.login
        return tuple(post.body for post in self.comments if reporter and post.author.login == reporter)


def read_export(file: io.BufferedReader) -> Iterator[PastIssue | Problem]:
    """Each record in order. Only one is in memory at a time."""
    if not file.peek(1):
        # What a failed export leaves behind. An empty history is `[]`.
        yield Problem("it is empty")
    # Windows PowerShell redirects output as UTF-16.
    text = io.TextIOWrapper(file, encoding=json.detect_encoding(file.peek(4)), errors="surrogateescape")
    place = 0
    for entry in JsonStream(text):
        for value in _unwrapped(entry.value):
            place += 1
            read = entry.problem or issue_or_reason(value, place)
            if isinstance(read, str):
                yield Problem(read, f"record {place}, line {entry.line}, column {entry.column}")
            else:
                yield read


def _unwrapped(value: Any) -> list[Any]:
    """The search API wraps each page of issues."""
    if isinstance(value, dict) and "title" not in value and isinstance(items := value.get("items"), list):
        return items
    return [value]


def issue_or_reason(value: Any, place: int) -> PastIssue | str:
    """The issue in a decoded record, or what is wrong with the record."""
    if not isinstance(value, dict):
        return "not a JSON object"
    if "body" not in value and "title" not in value:
        return "has neither `title` nor `body`"
    try:
        return _Record.model_validate(value).issue(place)
    except ValidationError as error:
        first = error.errors()[0]
        return f"`{first['loc'][0]}`: {first['msg'].replace('Input should', 'should')}"
