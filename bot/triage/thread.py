"""An issue with its comments and label events, which is all that the bot knows about it."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import Field

from bot.base import Frozen
from bot.github import models
from bot.triage.commands import ParsedCommand
from bot.triage.markers import Marker, digest, read_marker, without_marker


class BotComment(Frozen):
    """A comment that is ours by both author and marker."""

    id: int
    marker: Marker
    body: str

    @property
    def was_rewritten(self) -> bool:
        """Whether a person has edited its text."""
        if not self.marker.digest:
            return False
        return digest(without_marker(self.body)) != self.marker.digest


class HumanComment(Frozen):
    """A person's comment."""

    id: int
    author: str | None
    by_reporter: bool
    created_at: datetime
    updated_at: datetime
    command: ParsedCommand | None = None
    # Its count of 👀 is above zero, or unknown. Whose they are takes a request.
    may_have_eyes: bool = False

    @property
    def is_reply(self) -> bool:
        """Whether it says more than a command."""
        return self.command is None or not self.command.bare


class AuthorizedCommand(Frozen):
    """A command from the reporter or a maintainer."""

    id: int
    author: str
    parsed: ParsedCommand
    at: datetime
    by_maintainer: bool
    # It has our reaction, which comes last and so means done; or it is too old to answer.
    handled: bool


class LabelEvent(Frozen):
    """The adding or removing of a label."""

    # In lower case.
    name: str
    added: bool
    by_us: bool
    at: datetime


class Thread(Frozen):
    """An issue as GitHub holds it now. Every sequence is oldest first."""

    issue: models.Issue
    bot_comments: tuple[BotComment, ...] = ()
    human_comments: tuple[HumanComment, ...] = ()
    commands: tuple[AuthorizedCommand, ...] = ()
    # What the reporter's comments add to the report, by id.
    reporter_texts: dict[int, str] = Field(default_factory=dict)
    # Only of labels that we might add: in an Action, other workflows label under our login.
    label_events: tuple[LabelEvent, ...] = ()

    @property
    def reporter_replies(self) -> list[HumanComment]:
        return [comment for comment in self.human_comments if comment.by_reporter and comment.is_reply]

    @property
    def others_replied(self) -> bool:
        return any(comment.is_reply for comment in self.human_comments if not comment.by_reporter)

    @property
    def our_label_events(self) -> list[LabelEvent]:
        return [event for event in self.label_events if event.by_us]

    def reporter_replied_after(self, comment_id: int) -> bool:
        return any(reply.id > comment_id for reply in self.reporter_replies)


def as_bot_comment(comment: models.Comment, login: str) -> BotComment | None:
    """The comment as one of ours, if `login` wrote it and it has a marker."""
    if comment.author != login:
        return None
    marker = read_marker(comment.body)
    return BotComment(id=comment.id, marker=marker, body=comment.body) if marker else None


def split_duplicates(comments: Iterable[BotComment]) -> tuple[list[BotComment], list[BotComment]]:
    """The first comment for each occasion, and the later ones. Every process picks the same survivor."""
    first: dict[str, BotComment] = {}
    later = []
    for comment in comments:
        if comment.marker.occasion in first:
            later.append(comment)
        else:
            first[comment.marker.occasion] = comment
    return list(first.values()), later
