"""Carry out a plan's steps. Nothing here repeats a request: after a fault, the issue is read and planned afresh."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from bot.diagnosis.model import Label
from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.errors import Permanent
from bot.triage.markers import sign
from bot.triage.reading import REACTION, IssueApi
from bot.triage.thread import split_duplicates
from bot.triage.writes import AddLabels, Delete, Edit, Post, React, RemoveLabel, Write

log = logging.getLogger(__name__)


class WrongLogin(Permanent):
    """We would not know our own comments again, and so would answer at every event."""


class Writer:
    """Remembers which labels exist, and where we lately tried to comment."""

    def __init__(self) -> None:
        self._labels: LockedTTLCache[tuple[int, str], bool] = LockedTTLCache(8192, 3600)
        self._posted: LockedTTLCache[str, bool] = LockedTTLCache(2048, 3600)

    def may_have_posted(self, place: IssueApi) -> bool:
        """If so, the issue's count of comments may lag, and only the list will do."""
        return bool(self._posted.get(place.ref.key))

    def apply(self, place: IssueApi, step: Write) -> None:
        write = place.api.write
        match step:
            case Post():
                self._post(place, step)
            case Edit():
                with _unless_gone():
                    write("PATCH", place.comment(step.comment_id), {"body": sign(step.text, step.marker)})
            case Delete():
                with _unless_gone():
                    write("DELETE", place.comment(step.comment_id))
            case React():
                with _unless_gone():
                    write("POST", f"{place.comment(step.comment_id)}/reactions", {"content": REACTION})
            case AddLabels():
                for label in step.labels:
                    self._create(place, label)
                write("POST", f"{place.issue}/labels", {"labels": [label.name for label in step.labels]})
            case RemoveLabel():
                with _unless_gone():
                    write("DELETE", f"{place.issue}/labels/{quote(step.name, safe='')}")

    def _post(self, place: IssueApi, post: Post) -> None:
        self._posted.put(place.ref.key, True)
        reply = place.api.write("POST", f"{place.issue}/comments", {"body": sign(post.text, post.marker)})
        comment = reply.read(models.COMMENT)
        if comment.author != place.login:
            place.api.send("DELETE", place.comment(comment.id))
            raise WrongLogin(f"we comment as {comment.author}, not {place.login}: set TRIAGE_LOGIN={comment.author}")
        # Another process may have answered between our reading and our writing.
        for duplicate in split_duplicates(filter(None, map(place.as_answer, place.comments())))[1]:
            self.apply(place, Delete(comment_id=duplicate.id))

    def _create(self, place: IssueApi, label: Label) -> None:
        """Adding an unknown label would create it too, but grey and unexplained. One that exists keeps its look."""
        key = place.ref.repository.id, label.name.lower()
        if self._labels.get(key):
            return
        try:
            place.api.get(f"{place.repository}/labels/{quote(label.name, safe='')}")
        except Permanent as absent:
            if absent.status != 404:
                raise
            try:
                place.api.write("POST", f"{place.repository}/labels", label.model_dump())
            except Permanent as fault:
                # 422: another job was quicker. Else we may lack the right to create labels, yet have that to add them.
                if fault.status != 422:
                    log.warning("%s: could not create the label %s: %s", place.ref, label.name, fault)
        self._labels.put(key, True)


@contextmanager
def _unless_gone() -> Iterator[None]:
    """A person may remove a comment or a label while we work."""
    try:
        yield
    except Permanent as fault:
        if fault.status != 404:
            raise
