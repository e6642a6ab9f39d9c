"""Read an issue's thread from GitHub, in as few requests as are safe."""

import logging
from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar
from urllib.parse import quote

from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.refs import MAX_AGE, IssueRef
from bot.triage.commands import read_command, without_commands
from bot.triage.markers import read_marker
from bot.triage.thread import AuthorizedCommand, BotComment, HumanComment, LabelEvent, Thread

log = logging.getLogger(__name__)

REACTION = "eyes"
# Characters kept at each end of the reporter's comments: no fewer than a report reads.
_END = 1 << 20

Item = TypeVar("Item")


@dataclass(frozen=True)
class IssueApi:
    """An issue under its repository's present name, and who we are there."""

    api: Api
    ref: IssueRef
    login: str

    @property
    def repository(self) -> str:
        return f"/repos/{self.ref.repository.name}"

    @property
    def issue(self) -> str:
        return f"{self.repository}/issues/{self.ref.number}"

    def comment(self, comment_id: int) -> str:
        return f"{self.repository}/issues/comments/{comment_id}"

    def comments(self) -> Iterator[models.Comment]:
        return self.api.items(f"{self.issue}/comments", models.COMMENTS)

    def as_answer(self, comment: models.Comment) -> BotComment | None:
        marker = read_marker(comment.body) if comment.author == self.login else None
        return BotComment(id=comment.id, marker=marker, body=comment.body) if marker else None


def read_issue(api: Api, ref: IssueRef) -> tuple[IssueRef, models.Issue]:
    """Follows a renamed repository, but not an issue that moved: its new home has its own events and settings."""
    issue = api.get(f"/repos/{ref.repository.name}/issues/{ref.number}").read(models.ISSUE)
    name = issue.repository_url.rpartition("/repos/")[2] or ref.repository.name
    if name.lower() == ref.repository.name.lower():
        return ref, issue
    if api.get(f"/repos/{name}").read(models.REPOSITORY).id != ref.repository.id:
        raise Permanent(f"moved to {name}#{issue.number}")
    return IssueRef(repository=ref.repository.model_copy(update={"name": name}), number=ref.number), issue


class _Ends:
    """The first and the last comments of a thread, however long it is."""

    def __init__(self) -> None:
        self._first: list[tuple[int, str]] = []
        self._last: deque[tuple[int, str]] = deque()
        self._first_size = self._last_size = 0

    def add(self, comment_id: int, text: str) -> None:
        if self._first_size < _END:
            self._first.append((comment_id, text))
            self._first_size += len(text)
            return
        self._last.append((comment_id, text))
        self._last_size += len(text)
        while self._last_size - len(self._last[0][1]) >= _END:
            self._last_size -= len(self._last.popleft()[1])

    def kept(self) -> dict[int, str]:
        return dict([*self._first, *self._last])


class ThreadReader:
    """Remembers who is a maintainer, and which commands are done."""

    def __init__(self) -> None:
        self._maintainers: LockedTTLCache[tuple[int, str], bool] = LockedTTLCache(4096, 60)
        self._reacted: LockedTTLCache[int, bool] = LockedTTLCache(4096, 3600)

    def comments(self, place: IssueApi, issue: models.Issue, now: datetime, *, trust_count: bool) -> Thread:
        """The thread without its label events."""
        answers, remarks, commands, texts = [], [], [], _Ends()
        for comment in () if trust_count and issue.comments == 0 else place.comments():
            if answer := place.as_answer(comment):
                answers.append(answer)
            elif not comment.by_bot:
                fields = comment.model_dump(include={"id", "created_at", "updated_at"})
                remarks.append(HumanComment(author=comment.author, command=read_command(comment.body), **fields))
                if remarks[-1].command:
                    commands.append((remarks[-1], comment.reactions))
                if comment.author and comment.author == issue.author:
                    texts.add(comment.id, without_commands(comment.body) if remarks[-1].command else comment.body)
        orders = tuple(self._orders(place, issue, commands, now))
        return Thread(issue=issue, answers=tuple(answers), remarks=tuple(remarks), orders=orders, texts=texts.kept())

    def _orders(
        self,
        place: IssueApi,
        issue: models.Issue,
        commands: list[tuple[HumanComment, models.Reactions | None]],
        now: datetime,
    ) -> Iterator[AuthorizedCommand]:
        others = {remark.author for remark, _ in commands if remark.author and remark.author != issue.author}
        maintainers = {login for login in others if self._is_maintainer(place, login)}
        # The reporter's rank matters only where there is a maintainer to reverse.
        if maintainers and issue.author and self._is_maintainer(place, issue.author):
            maintainers.add(issue.author)
        for remark, reactions in commands:
            if remark.command and remark.author and (remark.author == issue.author or remark.author in maintainers):
                has_eyes = reactions is None or reactions.eyes > 0
                yield AuthorizedCommand(
                    id=remark.id,
                    author=remark.author,
                    command=remark.command,
                    at=remark.updated_at,
                    by_maintainer=remark.author in maintainers,
                    handled=now - remark.updated_at > MAX_AGE or (has_eyes and self._we_reacted(place, remark.id)),
                )

    def note_reaction(self, comment_id: int) -> None:
        self._reacted.put(comment_id, True)

    def _we_reacted(self, place: IssueApi, comment_id: int) -> bool:
        if not self._reacted.get(comment_id):
            reactions = _unless_absent(
                place.api.items(f"{place.comment(comment_id)}/reactions", models.REACTIONS, content=REACTION)
            )
            if not any(it.author == place.login and it.content == REACTION for it in reactions):
                return False
            self.note_reaction(comment_id)
        return True

    def _is_maintainer(self, place: IssueApi, login: str) -> bool:
        def ask() -> bool:
            try:
                reply = place.api.get(f"{place.repository}/collaborators/{quote(login, safe='')}/permission")
            except Permanent as fault:
                if fault.status in (403, 404):
                    return False
                raise
            return reply.read(models.PERMISSION).may_triage

        return self._maintainers.recall((place.ref.repository.id, login), ask)


def read_label_events(place: IssueApi, names: Container[str]) -> tuple[LabelEvent, ...]:
    return tuple(
        LabelEvent(
            name=event.label.name,
            added=event.event == "labeled",
            by_us=event.actor is not None and event.actor.login.lower() == place.login,
            at=event.created_at,
        )
        for event in _unless_absent(place.api.items(f"{place.issue}/events", models.EVENTS))
        if event.event in ("labeled", "unlabeled") and event.label and event.label.name.lower() in names
    )


def _unless_absent(items: Iterator[Item]) -> Iterator[Item]:
    """A comment may be deleted while we read, and a server that only resembles GitHub may lack the list."""
    try:
        yield from items
    except Permanent as fault:
        if fault.status != 404:
            raise
        log.warning("%s: taken for an empty list", fault)
