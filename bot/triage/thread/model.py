"""An issue with its comments and label events, which is all that the bot knows about it."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import Field

from bot.base import Frozen
from bot.github import models
from bot.github.client import is_shared_login
from bot.report.replies import Stance
from bot.triage.commands import ParsedCommand
from bot.triage.markers import Marker, digest, has_earlier_opening, has_opening, read_marker, sign, without_marker


class BotComment(Frozen):
    """A comment that is ours by both author and marker."""

    id: int
    node_id: str = ""
    created_at: datetime
    marker: Marker
    body: str
    # Someone has given it a 👍 or a 👎.
    is_rated: bool = False

    @property
    def was_rewritten(self) -> bool:
        """Whether a person has edited its text."""
        if not self.marker.digest:
            return False
        return digest(without_marker(self.body)) != self.marker.digest

    def edited(self, text: str, marker: Marker) -> "BotComment":
        return self.model_copy(update={"marker": marker, "body": sign(text, marker)})


class HumanComment(Frozen):
    """A person's comment."""

    id: int
    author: str | None
    by_reporter: bool
    # GitHub shows its author as an owner, member or collaborator, which is a hint of rank and no proof.
    by_team: bool = False
    created_at: datetime
    updated_at: datetime
    command: ParsedCommand | None = None
    stances: frozenset[Stance] = frozenset()
    # A maintainer has hidden it. Only its command still counts, as one that is done.
    hidden: bool = False
    # Its count of 👀 is above zero, or unknown. Whose they are takes a request.
    may_have_eyes: bool = False

    @property
    def says_wrong(self) -> bool:
        return self.command is not None and self.command.action == "wrong"

    @property
    def says_solved(self) -> bool:
        return bool(self.stances & {"helped", "solved"})

    @property
    def is_reply(self) -> bool:
        """Whether it says more than a command, or than a bystander's "me too"."""
        if self.hidden:
            return False
        if self.command and self.command.bare:
            return False
        if self.by_reporter or self.by_team:
            return True
        return "me_too" not in self.stances


class AuthorizedCommand(Frozen):
    """A command from the reporter or a maintainer."""

    id: int
    author: str
    parsed: ParsedCommand
    at: datetime
    by_maintainer: bool
    # It has our reaction, which comes last and so means done; or it is hidden, or too old to answer.
    handled: bool


class LabelEvent(Frozen):
    """The adding or removing of one of the bot's labels."""

    # In lower case.
    name: str
    # A family's id or a fixed label's, such as `needs-info`. Empty if the name no longer tells.
    label_id: str
    added: bool
    by_us: bool
    at: datetime


class Thread(Frozen):
    """An issue as GitHub holds it now. Every sequence is oldest first."""

    issue: models.Issue
    # Others write under our login too, so a marker is no proof.
    shares_login: bool = False
    bot_comments: tuple[BotComment, ...] = ()
    human_comments: tuple[HumanComment, ...] = ()
    # What the reporter's comments add to the report, by id.
    reporter_texts: dict[int, str] = Field(default_factory=dict)
    commands: tuple[AuthorizedCommand, ...] = ()
    label_events: tuple[LabelEvent, ...] = ()
    # Those who have replied and have the Triage role or a higher one.
    maintainers: frozenset[str | None] = frozenset()

    @property
    def reporter_replies(self) -> list[HumanComment]:
        return [comment for comment in self.human_comments if comment.by_reporter and comment.is_reply]

    @property
    def other_replies(self) -> list[HumanComment]:
        return [comment for comment in self.human_comments if not comment.by_reporter and comment.is_reply]

    @property
    def has_waiting_command(self) -> bool:
        return not all(command.handled for command in self.commands)

    @property
    def our_label_events(self) -> list[LabelEvent]:
        return [event for event in self.label_events if event.by_us]

    @property
    def diagnoses(self) -> list[BotComment]:
        """Our comments about the issue, as against those about the bot."""
        return [comment for comment in self.bot_comments if not comment.marker.is_about_the_bot]

    def is_maintainers_reply(self, comment: HumanComment) -> bool:
        return comment.is_reply and not comment.by_reporter and comment.author in self.maintainers

    def reporter_replied_after(self, comment_id: int) -> bool:
        return any(reply.id > comment_id for reply in self.reporter_replies)


def as_bot_comment(comment: models.Comment, login: str) -> BotComment | None:
    """The comment as one of ours, if `login` wrote it and it has a marker."""
    if comment.author != login:
        return None
    marker = read_marker(comment.body)
    if marker is None:
        return None
    reactions = comment.reactions or models.Reactions()
    ours = BotComment(
        id=comment.id,
        node_id=comment.node_id,
        created_at=comment.created_at,
        marker=marker,
        body=comment.body,
        is_rated=reactions.thumbs_up + reactions.thumbs_down > 0,
    )
    if is_shared_login(login) and _may_be_echo(ours, was_edited=comment.updated_at > comment.created_at):
        return None
    return ours


def _may_be_echo(comment: BotComment, *, was_edited: bool) -> bool:
    """Whether another workflow may have posted it, with a marker from a stranger's text."""
    if has_opening(comment.body):
        return False
    if not has_earlier_opening(comment.body):
        return True
    # Another workflow may begin with a title in bold too, but has not signed its whole text.
    return not was_edited and digest(without_marker(comment.body)) != comment.marker.digest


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
