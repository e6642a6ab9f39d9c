"""Make a plan's writes. Nothing here repeats a request: after a failure, the issue is read and planned afresh."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.diagnosis.model import Label
from bot.github.cache import LockedTTLCache
from bot.github.errors import Permanent
from bot.github.issues import IssueApi
from bot.triage.markers import sign
from bot.triage.plan.writes import REACTION, AddLabels, Delete, Edit, Post, React, RemoveLabel, Write
from bot.triage.thread.model import BotComment, as_bot_comment, split_duplicates

log = logging.getLogger(__name__)


class WrongLogin(Permanent):
    """Our comment bears another login than we expected. Not knowing it again, we would answer at every event."""


@dataclass
class Applied:
    """The writes that took effect, and our comments as they stand after them, by id."""

    bot_comments: dict[int, BotComment]
    writes: list[Write] = field(default_factory=list)


class Writer:
    """Makes writes, and remembers which labels can be added and where we lately tried to comment."""

    def __init__(self) -> None:
        self._usable_labels: LockedTTLCache[tuple[int, str], bool] = LockedTTLCache(8192, 3600)
        self._posted: LockedTTLCache[str, bool] = LockedTTLCache(2048, 3600)

    def may_have_posted(self, issue_api: IssueApi) -> bool:
        """Whether we lately tried to comment. If so, the issue's count of comments may lag behind the list."""
        return bool(self._posted.get(issue_api.ref.key))

    def apply(self, issue_api: IssueApi, writes: Iterable[Write], bot_comments: Iterable[BotComment]) -> Applied:
        """Make the writes in order. If we may not label, the rest are made before that refusal is raised."""
        applied = Applied({comment.id: comment for comment in bot_comments})
        refusal = None
        for write in writes:
            try:
                self._apply(issue_api, write, applied)
            except Permanent as error:
                if error.status != 403 or not isinstance(write, AddLabels | RemoveLabel):
                    raise
                refusal = error
        if any(isinstance(write, Post) for write in applied.writes):
            applied.bot_comments = _delete_duplicates(issue_api, applied.bot_comments)
        if refusal:
            raise refusal
        return applied

    def _apply(self, issue_api: IssueApi, write: Write, applied: Applied) -> None:
        comments = applied.bot_comments
        match write:
            case Post():
                posted = self._post(issue_api, write)
                comments[posted.id] = posted
            case Edit():
                edited = comments[write.comment_id].edited(write.text, write.marker)
                issue_api.edit_comment(edited.id, edited.body)
                comments[edited.id] = edited
            case Delete():
                issue_api.delete_comment(write.comment_id)
                del comments[write.comment_id]
            case React():
                issue_api.react(write.comment_id, REACTION)
            case AddLabels():
                write = AddLabels(labels=tuple(self._add_labels(issue_api, write.labels)))
                if not write.labels:
                    return
            case RemoveLabel():
                issue_api.remove_label(write.name)
        applied.writes.append(write)

    def _post(self, issue_api: IssueApi, post: Post) -> BotComment:
        self._posted.put(issue_api.ref.key, True)
        posted = issue_api.post_comment(sign(post.text, post.marker))
        if posted.author != issue_api.login:
            issue_api.take_back_comment(posted.id)
            raise WrongLogin(f"we comment as {posted.author}, not {issue_api.login}: set TRIAGE_LOGIN={posted.author}")
        return BotComment(
            id=posted.id, node_id=posted.node_id, created_at=posted.created_at, marker=post.marker, body=posted.body
        )

    def _add_labels(self, issue_api: IssueApi, labels: Sequence[Label]) -> list[Label]:
        """Add those of the labels that GitHub takes, and return them."""
        usable = [label for label in labels if self._is_usable(issue_api, label)]
        if not usable:
            return []
        try:
            issue_api.add_labels([label.name for label in usable])
        except Permanent as error:
            if error.status != 422:
                raise
            # One of them was archived since we looked, and takes the others down with it.
            if len(usable) > 1:
                return [added for label in usable for added in self._add_labels(issue_api, [label])]
            log.warning("%s: GitHub refuses the label %s: %s", issue_api.ref, usable[0].name, error)
            self._usable_labels.forget(_label_key(issue_api, usable[0]))
            return []
        return usable

    def _is_usable(self, issue_api: IssueApi, label: Label) -> bool:
        return self._usable_labels.get_or_load(_label_key(issue_api, label), lambda: _prepare_label(issue_api, label))


def _delete_duplicates(issue_api: IssueApi, known: dict[int, BotComment]) -> dict[int, BotComment]:
    """Another process may have answered between our reading and our writing. Returns the comments that stay."""
    listed = filter(None, (as_bot_comment(comment, issue_api.login) for comment in issue_api.comments()))
    # The list may not show our own writes yet.
    ours = {comment.id: comment for comment in listed} | known
    survivors, duplicates = split_duplicates(ours[comment_id] for comment_id in sorted(ours))
    for duplicate in duplicates:
        issue_api.delete_comment(duplicate.id)
    return {comment.id: comment for comment in survivors}


def _label_key(issue_api: IssueApi, label: Label) -> tuple[int, str]:
    return issue_api.ref.repository.id, label.name.lower()


def _prepare_label(issue_api: IssueApi, label: Label) -> bool:
    """Whether a label can be added. A missing one is created first, since adding it would leave it grey."""
    existing = issue_api.find_label(label.name)
    if existing is None:
        _create_label(issue_api, label)
    elif existing.archived_at:
        log.warning("%s: the label %s is archived, and is left off", issue_api.ref.repository.name, label.name)
        return False
    return True


def _create_label(issue_api: IssueApi, label: Label) -> None:
    try:
        issue_api.create_label(label.name, label.color, label.description)
    except Permanent as error:
        # 422: another job was quicker. Else we may lack the right to create labels, yet have that to add them.
        if error.status != 422:
            log.warning("%s: could not create the label %s: %s", issue_api.ref, label.name, error)
