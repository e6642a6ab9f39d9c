"""What a webhook delivery means for the index."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from bot.github import models
from bot.github.refs import Id
from bot.triage.events import validate_payload
from bot.triage.markers import read_marker

Effect = Literal["changed", "removed", "privatized"]

_THREAD_ACTIONS: dict[str, Effect] = {
    **dict.fromkeys(("created", "edited", "closed", "reopened", "answered", "unanswered"), "changed"),
    **dict.fromkeys(("deleted", "transferred"), "removed"),
}
_COMMENT_ACTIONS: dict[str, Effect] = dict.fromkeys(("created", "edited", "deleted"), "changed")
# `issues.opened` is missing: the job that answers a new issue stores it too, at no further request.
_EFFECTS: dict[str, dict[str, Effect]] = {
    "issues": _THREAD_ACTIONS,
    "discussion": _THREAD_ACTIONS,
    "issue_comment": _COMMENT_ACTIONS,
    "discussion_comment": _COMMENT_ACTIONS,
    "repository": {"privatized": "privatized", **dict.fromkeys(("publicized", "renamed", "transferred"), "changed")},
}
INDEX_EVENTS = frozenset(_EFFECTS)


@dataclass(frozen=True, slots=True)
class Change:
    """Something happened to a thread, or to the repository as a whole if `number` is None."""

    repository_id: int
    repository_name: str
    number: int | None
    effect: Effect
    deleted_comment_id: int | None = None


class _Thread(BaseModel):
    number: Id
    pull_request: Any = None


class _Comment(models.CommentText):
    id: int | None = None


class _Delivery(BaseModel):
    repository: models.Repository
    issue: _Thread | None = None
    discussion: _Thread | None = None
    comment: _Comment | None = None


def read_change(name: str, action: str, payload: bytes) -> Change | None:
    """The change in a delivery whose `X-GitHub-Event` is `name`, if it holds one. Raises PayloadError."""
    effect = _EFFECTS.get(name, {}).get(action)
    if effect is None:
        return None
    delivery = validate_payload(_Delivery, payload)
    thread = delivery.issue or delivery.discussion
    if thread and thread.pull_request:
        return None
    deleted_comment_id = None
    if delivery.comment and action == "deleted":
        deleted_comment_id = delivery.comment.id
    elif delivery.comment and _is_automatic(delivery.comment):
        return None
    repository = delivery.repository
    return Change(repository.id, repository.full_name, thread.number if thread else None, effect, deleted_comment_id)


def _is_automatic(comment: models.CommentText) -> bool:
    """A bot's comment is never a fix, and our own must not bring about a request."""
    return comment.by_bot or read_marker(comment.body) is not None
