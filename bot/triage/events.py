"""Turn a webhook delivery into the ids of an issue, or a reason to ignore it."""

import json
from typing import Any, TypeVar

from pydantic import AwareDatetime, BaseModel, ValidationError

from bot.base import Frozen
from bot.github.refs import Id, IssueRef, Repository, RepositoryName
from bot.triage.commands import NAME

_ACTIONS = {"issues": {"opened", "edited"}, "issue_comment": {"created", "edited", "deleted"}}
EVENTS = frozenset(_ACTIONS)


class PayloadError(Exception):
    """Names the cause, and repeats nothing of the payload."""


class Ignored(Frozen):
    """`reason` is one of a few fixed phrases."""

    reason: str


class Event(Frozen):
    """Something happened on an issue that may call for an update."""

    issue: IssueRef
    sender: str
    # Set if this is the issue's opening, and not its arrival from another repository.
    opened_at: AwareDatetime | None = None


class _Envelope(BaseModel):
    action: str


class _User(BaseModel):
    login: str
    type: str = "User"


class _Issue(BaseModel):
    number: Id
    created_at: AwareDatetime
    user: _User | None = None
    pull_request: Any = None


class _Comment(BaseModel):
    user: _User | None = None
    body: str | None = None


class _Repository(BaseModel):
    id: Id
    full_name: RepositoryName


class _Installation(BaseModel):
    id: Id


class _Changes(BaseModel):
    old_issue: Any = None
    body: dict[str, Any] | None = None


class _IssuesPayload(BaseModel):
    issue: _Issue
    repository: _Repository
    installation: _Installation | None = None
    sender: _User | None = None
    changes: _Changes | None = None


class _CommentPayload(_IssuesPayload):
    comment: _Comment


def read_event(name: str, payload: bytes | str) -> Event | Ignored:
    """Read the JSON of a delivery whose `X-GitHub-Event` is `name`, or raise PayloadError."""
    if name not in EVENTS:
        return Ignored(reason="other event")
    action = _validate(_Envelope, payload).action
    if action not in _ACTIONS[name]:
        return Ignored(reason="other action")
    delivery = _validate(_CommentPayload if name == "issue_comment" else _IssuesPayload, payload)
    if delivery.issue.pull_request:
        return Ignored(reason="pull request")
    if isinstance(delivery, _CommentPayload) and not _may_matter(delivery):
        return Ignored(reason="other comment")
    repository = Repository(
        name=delivery.repository.full_name,
        id=delivery.repository.id,
        installation_id=delivery.installation.id if delivery.installation else None,
    )
    is_opening = action == "opened" and not (delivery.changes and delivery.changes.old_issue)
    return Event(
        issue=IssueRef(repository=repository, number=delivery.issue.number),
        sender=delivery.sender.login if delivery.sender else "ghost",
        opened_at=delivery.issue.created_at if is_opening else None,
    )


def _may_matter(delivery: _CommentPayload) -> bool:
    """Is it the reporter's, or might it be a command, or have been one? The job looks closer."""
    author, reporter = delivery.comment.user, delivery.issue.user
    if author is None or author.type == "Bot":
        return False
    if reporter and author.login == reporter.login:
        return True
    before = (delivery.changes and delivery.changes.body) or {}
    lines = f"{delivery.comment.body}\n{before.get('from')}".lower().splitlines()
    return any(line.lstrip().startswith(NAME) for line in lines)


Model = TypeVar("Model", bound=BaseModel)


def _validate(model: type[Model], payload: bytes | str) -> Model:
    try:
        try:
            return model.model_validate_json(payload)
        except ValidationError as error:
            if error.errors(include_input=False)[0]["type"] not in ("json_invalid", "string_unicode"):
                raise
        # Half a surrogate pair, as in a clipped emoji, is JSON that only the slower parser takes.
        return model.model_validate(json.loads(payload))
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        field = ".".join(map(str, fault["loc"])) or "the payload"
        raise PayloadError(
            f"{field}: {'should be an object' if fault['type'] == 'model_type' else fault['msg']}"
        ) from None
    except RecursionError:
        raise PayloadError("the payload is nested too deeply") from None
    except ValueError as error:
        raise PayloadError(f"the payload is not JSON: {error}") from None
