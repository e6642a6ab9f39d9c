"""Turns a webhook delivery into the ids of an issue, or a reason to ignore it."""

import json
from datetime import datetime
from typing import TypeVar

from pydantic import AwareDatetime, BaseModel, ValidationError

from bot.base import Frozen
from bot.github import models
from bot.github.refs import IssueRef, Repository
from bot.triage.commands import NAME
from bot.validation import field_problems

_ACTIONS = {"issues": {"opened", "edited"}, "issue_comment": {"created", "edited", "deleted"}}
_ENDINGS = {"closed", "locked", "deleted", "transferred"}
_DELIVERIES: dict[str, type[models.IssuesDelivery]] = {
    "issues": models.IssuesDelivery,
    "issue_comment": models.CommentDelivery,
}

Model = TypeVar("Model", bound=BaseModel)


class PayloadError(Exception):
    """An invalid delivery. The message names the cause, and repeats nothing of the payload."""


class Ignored(Frozen):
    """A delivery that needs no job. `reason` is one of a few fixed phrases."""

    reason: str


class Event(Frozen):
    """Something happened on an issue that may call for an update."""

    issue: IssueRef
    sender: str
    # Set if this is the issue's opening, and not its arrival from another repository.
    opened_at: AwareDatetime | None = None
    # It wrote or changed the issue's text, or a comment of its reporter.
    changes_report: bool = False


class _Action(BaseModel):
    action: str


def read_event(name: str, payload: bytes | str, *, any_change: bool = False) -> Event | Ignored:
    """Read the JSON of a delivery whose `X-GitHub-Event` is `name`, or raise PayloadError.

    With `any_change`, all that leaves the issue open to an answer is an event, whether or not it matters itself.
    """
    if name not in _ACTIONS:
        return Ignored(reason="other event")
    action = read_action(payload)
    wanted = action in _ACTIONS[name] or (any_change and action not in _ENDINGS)
    if not wanted:
        return Ignored(reason="other action")
    delivery = validate_payload(_DELIVERIES[name], payload)
    if delivery.issue.pull_request:
        return Ignored(reason="pull request")
    if isinstance(delivery, models.CommentDelivery) and not any_change and not _may_matter(delivery):
        return Ignored(reason="other comment")
    repository = Repository(
        name=delivery.repository.full_name,
        id=delivery.repository.id,
        installation_id=delivery.installation.id if delivery.installation else None,
    )
    return Event(
        issue=IssueRef(repository=repository, number=delivery.issue.number),
        sender=delivery.sender.login if delivery.sender else "ghost",
        opened_at=_opened_at(action, delivery),
        changes_report=_changes_report(action, delivery),
    )


def read_action(payload: bytes | str) -> str:
    return validate_payload(_Action, payload).action


def _changes_report(action: str, delivery: models.IssuesDelivery) -> bool:
    if isinstance(delivery, models.CommentDelivery):
        return delivery.comment.author == delivery.issue.author
    return action in _ACTIONS["issues"]


def _opened_at(action: str, delivery: models.IssuesDelivery) -> datetime | None:
    if action != "opened":
        return None
    if delivery.changes and delivery.changes.old_issue:
        return None
    return delivery.issue.created_at


def _may_matter(delivery: models.CommentDelivery) -> bool:
    """Whether a comment is the reporter's, is or was a command, or might take a label off. The job looks closer."""
    comment = delivery.comment
    if comment.author is None or comment.by_bot:
        return False
    if comment.author == delivery.issue.author:
        return True
    # Only the job knows what this repository calls `needs-info` and `needs-human`, and who is a maintainer.
    if delivery.issue.labels:
        return True
    lines = comment.body.splitlines()
    if delivery.changes and delivery.changes.body:
        lines += str(delivery.changes.body.get("from")).splitlines()
    return any(line.lstrip().lower().startswith(NAME) for line in lines)


def validate_payload(model: type[Model], payload: bytes | str) -> Model:
    """The payload as a model, or a PayloadError."""
    try:
        return _parse(model, payload)
    except ValidationError as error:
        field, message = field_problems(error)[0]
        raise PayloadError(f"{field or 'the payload'}: {message}") from None
    except RecursionError:
        raise PayloadError("the payload is nested too deeply") from None
    except ValueError as error:
        raise PayloadError(f"the payload is not JSON: {error}") from None


def _parse(model: type[Model], payload: bytes | str) -> Model:
    try:
        return model.model_validate_json(payload)
    except ValidationError as error:
        if error.errors(include_input=False)[0]["type"] not in ("json_invalid", "string_unicode"):
            raise
    # Half a surrogate pair, as in a clipped emoji, is JSON that only the slower parser takes.
    return model.model_validate(json.loads(payload))
