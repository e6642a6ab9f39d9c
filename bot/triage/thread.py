"""An issue as GitHub holds it now, which is all that the bot knows about it."""

from collections.abc import Iterable
from datetime import datetime

from bot.base import Frozen
from bot.github import models
from bot.report.model import Language
from bot.triage.commands import ParsedCommand
from bot.triage.markers import Marker, digest, without_marker


class BotComment(Frozen):
    """A comment that is ours by both author and marker."""

    id: int
    marker: Marker
    body: str

    @property
    def touched(self) -> bool:
        """A person rewrote it, and their words stay."""
        return bool(self.marker.digest) and digest(without_marker(self.body)) != self.marker.digest


class HumanComment(Frozen):
    """A person's comment."""

    id: int
    author: str | None
    created_at: datetime
    updated_at: datetime
    command: ParsedCommand | None = None

    @property
    def is_reply(self) -> bool:
        return self.command is None or not self.command.bare


class AuthorizedCommand(Frozen):
    """A command from the reporter or a maintainer."""

    id: int
    author: str
    command: ParsedCommand
    at: datetime
    by_maintainer: bool
    # It has our reaction, which comes last and so means done; or it is too old to answer.
    handled: bool


class LabelEvent(Frozen):
    name: str
    added: bool
    by_us: bool
    at: datetime


class Thread(Frozen):
    """Every sequence is oldest first."""

    issue: models.Issue
    answers: tuple[BotComment, ...] = ()
    remarks: tuple[HumanComment, ...] = ()
    orders: tuple[AuthorizedCommand, ...] = ()
    # What the reporter's comments add to the report, by id.
    texts: dict[int, str]
    # Only of labels that we might add: in an Action, other workflows label under our login.
    label_events: tuple[LabelEvent, ...] = ()

    @property
    def own_remarks(self) -> list[HumanComment]:
        return [remark for remark in self.remarks if remark.author and remark.author == self.issue.author]

    @property
    def others_replied(self) -> bool:
        return any(it.is_reply and (not it.author or it.author != self.issue.author) for it in self.remarks)

    def reporter_replied_after(self, comment_id: int) -> bool:
        return any(remark.id > comment_id and remark.is_reply for remark in self.own_remarks)


class CommandState(Frozen):
    """What the commands so far add up to."""

    language: Language | None = None
    off: bool = False
    # Those that were not overruled.
    orders: tuple[AuthorizedCommand, ...] = ()


def standing_after(orders: Iterable[AuthorizedCommand]) -> CommandState:
    """The newest command wins, but only a maintainer reverses a maintainer."""
    language: Language | None = None
    off = off_is_fixed = language_is_fixed = False
    counted = []
    for order in orders:
        if order.command.off != off:
            if off_is_fixed and not order.by_maintainer:
                continue
            off, off_is_fixed = order.command.off, order.by_maintainer
        elif off and order.by_maintainer:
            off_is_fixed = True
        if order.command.language and (order.by_maintainer or not language_is_fixed):
            language, language_is_fixed = order.command.language, order.by_maintainer
        counted.append(order)
    return CommandState(language=language, off=off, orders=tuple(counted))


def split_duplicates(answers: Iterable[BotComment]) -> tuple[list[BotComment], list[BotComment]]:
    """The first answer to each occasion, and the later ones. Every process picks the same survivor."""
    first: dict[str, BotComment] = {}
    later = [it for it in answers if first.setdefault(it.marker.occasion, it) is not it]
    return list(first.values()), later
