"""Make a plan's writes. Nothing here repeats a request: after a failure, the issue is read and planned afresh."""

import logging

from bot.diagnosis.model import Label
from bot.github.cache import LockedTTLCache
from bot.github.errors import Permanent
from bot.github.issues import IssueApi
from bot.triage.markers import sign
from bot.triage.thread import as_bot_comment, split_duplicates
from bot.triage.writes import REACTION, AddLabels, Delete, Edit, Post, React, RemoveLabel, Write

log = logging.getLogger(__name__)


class WrongLogin(Permanent):
    """Our comment bears another login than we expected. Not knowing it again, we would answer at every event."""


class Writer:
    """Makes writes, and remembers which labels exist and where we lately tried to comment."""

    def __init__(self) -> None:
        self._labels: LockedTTLCache[tuple[int, str], bool] = LockedTTLCache(8192, 3600)
        self._posted: LockedTTLCache[str, bool] = LockedTTLCache(2048, 3600)

    def may_have_posted(self, issue_api: IssueApi) -> bool:
        """Whether we lately tried to comment. If so, the issue's count of comments may lag behind the list."""
        return bool(self._posted.get(issue_api.ref.key))

    def apply(self, issue_api: IssueApi, write: Write) -> None:
        match write:
            case Post():
                self._post(issue_api, write)
            case Edit():
                issue_api.edit_comment(write.comment_id, sign(write.text, write.marker))
            case Delete():
                issue_api.delete_comment(write.comment_id)
            case React():
                issue_api.react(write.comment_id, REACTION)
            case AddLabels():
                for label in write.labels:
                    self._ensure_exists(issue_api, label)
                issue_api.add_labels([label.name for label in write.labels])
            case RemoveLabel():
                issue_api.remove_label(write.name)

    def _post(self, issue_api: IssueApi, post: Post) -> None:
        self._posted.put(issue_api.ref.key, True)
        comment = issue_api.post_comment(sign(post.text, post.marker))
        if comment.author != issue_api.login:
            issue_api.take_back_comment(comment.id)
            raise WrongLogin(
                f"we comment as {comment.author}, not {issue_api.login}: set TRIAGE_LOGIN={comment.author}"
            )
        _delete_duplicates(issue_api)

    def _ensure_exists(self, issue_api: IssueApi, label: Label) -> None:
        """Create a missing label, which adding it would leave grey and unexplained. One that exists keeps its look."""
        key = issue_api.ref.repository.id, label.name.lower()
        if self._labels.get(key):
            return
        if not issue_api.label_exists(label.name):
            _create_label(issue_api, label)
        self._labels.put(key, True)


def _delete_duplicates(issue_api: IssueApi) -> None:
    """Another process may have answered between our reading and our writing."""
    ours = (as_bot_comment(comment, issue_api.login) for comment in issue_api.comments())
    _, duplicates = split_duplicates(filter(None, ours))
    for duplicate in duplicates:
        issue_api.delete_comment(duplicate.id)


def _create_label(issue_api: IssueApi, label: Label) -> None:
    try:
        issue_api.create_label(label.name, label.color, label.description)
    except Permanent as error:
        # 422: another job was quicker. Else we may lack the right to create labels, yet have that to add them.
        if error.status != 422:
            log.warning("%s: could not create the label %s: %s", issue_api.ref, label.name, error)
