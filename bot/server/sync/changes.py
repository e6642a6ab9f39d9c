"""What cannot wait for the next sync: new issues and saved answers enter the index, and what is gone leaves it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from bot.github import models
from bot.github.refs import Id, IssueRef, Repository
from bot.history.index.store import HistoryDropped, HistoryStore
from bot.history.index.thread_store import StoredThread, ThreadStore
from bot.server.feedback.store import AnsweredIssue, AnswerStore
from bot.triage.commands import may_save
from bot.triage.events import read_action, validate_payload
from bot.triage.past import opening_post
from bot.triage.update import Result

# By event, the actions that take something out of sight.
TAKEDOWN_ACTIONS = {
    "issues": ("deleted", "transferred"),
    "discussion": ("deleted", "transferred"),
    "issue_comment": ("deleted",),
    "discussion_comment": ("deleted",),
    "repository": ("privatized",),
}


@dataclass(frozen=True, slots=True)
class Takedown:
    """A comment or a thread is gone. Without a `number`, the repository has turned private."""

    repository: Repository
    number: int | None
    comment_id: int | None


class _DeliveredThread(BaseModel):
    number: Id
    pull_request: Any = None


class _DeliveredComment(BaseModel):
    id: Id
    body: models.Text = ""


class _Delivery(BaseModel):
    repository: models.RepositoryDetails
    issue: _DeliveredThread | None = None
    discussion: _DeliveredThread | None = None
    comment: _DeliveredComment | None = None
    changes: models.Changes | None = None


def read_change(name: str, payload: bytes) -> Takedown | IssueRef | None:
    """A delivery's takedown, or the thread whose saved answer it may have changed. Raises PayloadError."""
    action = read_action(payload)
    is_takedown = action in TAKEDOWN_ACTIONS[name]
    if not is_takedown and not name.endswith("_comment"):
        return None
    delivery = validate_payload(_Delivery, payload)
    thread, comment = delivery.issue or delivery.discussion, delivery.comment
    if thread and thread.pull_request:
        return None
    repository = Repository(name=delivery.repository.full_name, id=delivery.repository.id)
    if is_takedown:
        return Takedown(repository, thread.number if thread else None, comment.id if comment else None)
    if thread is None or comment is None:
        return None
    before = delivery.changes.body.get("from") if delivery.changes and delivery.changes.body else ""
    if action in ("pinned", "unpinned") or may_save(f"{before}\n{comment.body}"):
        return IssueRef(repository=repository, number=thread.number)
    return None


def apply_takedown(store: HistoryStore, takedown: Takedown) -> None:
    history = store.of_repository(takedown.repository.name, takedown.repository.id)
    if history is None:
        return
    threads = ThreadStore(store.engine, history)
    with suppress(HistoryDropped):
        if takedown.number is None:
            store.set_public(history, False)
        elif takedown.comment_id:
            threads.remove_comment(takedown.number, takedown.comment_id)
        else:
            AnswerStore(store.engine).forget(history, [takedown.number])
            threads.remove([takedown.number])


def store_result(store: HistoryStore, repository: Repository, result: Result, read_at: float) -> None:
    """Keep what a job has read: the answers on its issue, and the issue itself, for the next one to find."""
    issue = result.issue
    if issue is None:
        return
    history = store.with_id(repository.id) or store.open(repository.name, repository.id)
    with suppress(HistoryDropped):
        answered = AnsweredIssue(issue.number, issue.title, issue.html_url, result.answers)
        AnswerStore(store.engine).record(history, [answered], read_at)
        # Where nothing was ever indexed there may be no GraphQL, and nothing would keep this issue's entry true.
        if history.was_indexed:
            # With no time of change, so that any reading of the whole thread replaces it.
            stored = StoredThread(thread=opening_post(history.name, issue), updated_at=0)
            ThreadStore(store.engine, history).note_opening_post(stored)
