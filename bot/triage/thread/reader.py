"""Read an issue's thread from GitHub, in as few requests as are safe."""

import logging
from collections.abc import Iterator
from datetime import datetime

from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.client import is_shared_login
from bot.github.issues import IssueApi
from bot.triage.plan.writes import REACTION
from bot.triage.repository.policy import Policy
from bot.triage.repository.silence import MAX_AGE
from bot.triage.thread.model import AuthorizedCommand, HumanComment, LabelEvent, Thread
from bot.triage.thread.sorting import thread_of

log = logging.getLogger(__name__)

# Of the people who replied and are not shown as the team, the newest whose rank is asked for.
_MOST_OUTSIDERS = 5


class ThreadReader:
    """Reads threads, and remembers who is a maintainer and which commands are done."""

    def __init__(self) -> None:
        self._maintainers: LockedTTLCache[tuple[int, str], bool] = LockedTTLCache(4096, 60)
        self._reacted: LockedTTLCache[int, bool] = LockedTTLCache(4096, 3600)

    def read(self, issue_api: IssueApi, issue: models.Issue, now: datetime, *, trust_count: bool) -> Thread:
        """The issue with its comments and commands."""
        is_empty = trust_count and issue.comments == 0
        thread = thread_of(issue, () if is_empty else issue_api.comments(), issue_api.login)
        return thread.model_copy(update={"commands": tuple(self._authorized_commands(issue_api, thread, now))})

    def complete(self, issue_api: IssueApi, thread: Thread, policy: Policy) -> Thread:
        """The thread with its label events and its maintainers, which only a plan that may write needs."""
        events = _our_labels_events(issue_api, policy)
        has_spoken = bool(thread.bot_comments or thread.commands or events)
        maintainers = self._replying_maintainers(issue_api, thread) if has_spoken else frozenset()
        return thread.model_copy(update={"label_events": events, "maintainers": maintainers})

    def note_reaction(self, comment_id: int) -> None:
        self._reacted.put(comment_id, True)

    def _authorized_commands(self, issue_api: IssueApi, thread: Thread, now: datetime) -> Iterator[AuthorizedCommand]:
        for comment in thread.human_comments:
            if comment.command is None or comment.author is None:
                continue
            by_maintainer = self._by_maintainer(issue_api, comment)
            if not comment.by_reporter and not by_maintainer:
                continue
            yield AuthorizedCommand(
                id=comment.id,
                author=comment.author,
                parsed=comment.command,
                at=comment.updated_at,
                by_maintainer=by_maintainer,
                handled=self._is_handled(issue_api, comment, now),
            )

    def _replying_maintainers(self, issue_api: IssueApi, thread: Thread) -> frozenset[str | None]:
        """A private member of the organization looks like an outsider, but each person costs a request."""
        people = {reply.author: reply for reply in reversed(thread.other_replies)}.values()
        team = [reply for reply in people if reply.by_team]
        outsiders = [reply for reply in people if not reply.by_team][:_MOST_OUTSIDERS]
        return frozenset(reply.author for reply in team + outsiders if self._by_maintainer(issue_api, reply))

    def _by_maintainer(self, issue_api: IssueApi, comment: HumanComment) -> bool:
        login = comment.author
        if login is None:
            return False

        def ask() -> bool:
            may_triage = issue_api.may_triage(login)
            if may_triage is not None:
                return may_triage
            log.warning(
                "%s: %s needs the Write role to see that of %s, so members and collaborators count as maintainers",
                issue_api.ref,
                issue_api.login,
                login,
            )
            return comment.by_team

        return self._maintainers.get_or_load((issue_api.ref.repository.id, login), ask)

    def _is_handled(self, issue_api: IssueApi, command: HumanComment, now: datetime) -> bool:
        if command.hidden or now - command.updated_at > MAX_AGE:
            return True
        if self._reacted.get(command.id):
            return True
        if not command.may_have_eyes:
            return False
        reactions = issue_api.reactions(command.id, REACTION)
        if any((reaction.author, reaction.content) == (issue_api.login, REACTION) for reaction in reactions):
            self.note_reaction(command.id)
            return True
        return False


def _our_labels_events(issue_api: IssueApi, policy: Policy) -> tuple[LabelEvent, ...]:
    """The events of the labels that we might add, and of those that we added under an earlier config."""
    label_ids = dict(policy.label_ids)
    events = []
    for event in issue_api.events():
        if event.event not in ("labeled", "unlabeled") or event.label is None:
            continue
        name = event.label.name.lower()
        by_us = event.actor is not None and event.actor.login.lower() == issue_api.login
        if by_us and name not in label_ids:
            former_id = _id_under_any_prefix(name, policy)
            if former_id or not is_shared_login(issue_api.login):
                label_ids[name] = former_id
        if name in label_ids:
            added = event.event == "labeled"
            events.append(
                LabelEvent(name=name, label_id=label_ids[name], added=added, by_us=by_us, at=event.created_at)
            )
    return tuple(events)


def _id_under_any_prefix(name: str, policy: Policy) -> str:
    return max(filter(name.endswith, policy.label_ids.values()), key=len, default="")
