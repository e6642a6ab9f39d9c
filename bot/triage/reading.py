"""Read an issue's thread from GitHub, in as few requests as are safe."""

from collections import deque
from collections.abc import Container, Iterator
from datetime import datetime

from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.issues import IssueApi
from bot.github.refs import MAX_AGE
from bot.triage.commands import read_command, without_commands
from bot.triage.thread import AuthorizedCommand, HumanComment, LabelEvent, Thread, as_bot_comment
from bot.triage.writes import REACTION

# Characters kept at each end of the reporter's comments: no fewer than a report reads.
_END = 1 << 20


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
    """Reads threads, and remembers who is a maintainer and which commands are done."""

    def __init__(self) -> None:
        self._maintainers: LockedTTLCache[tuple[int, str], bool] = LockedTTLCache(4096, 60)
        self._reacted: LockedTTLCache[int, bool] = LockedTTLCache(4096, 3600)

    def read(self, issue_api: IssueApi, issue: models.Issue, now: datetime, *, trust_count: bool) -> Thread:
        """The thread without its label events."""
        if trust_count and issue.comments == 0:
            return Thread(issue=issue)
        bot_comments, human_comments, texts = [], [], _Ends()
        for comment in issue_api.comments():
            if ours := as_bot_comment(comment, issue_api.login):
                bot_comments.append(ours)
            elif not comment.by_bot:
                human = _human_comment(comment, issue)
                human_comments.append(human)
                if human.by_reporter:
                    texts.add(comment.id, without_commands(comment.body) if human.command else comment.body)
        return Thread(
            issue=issue,
            bot_comments=tuple(bot_comments),
            human_comments=tuple(human_comments),
            commands=tuple(self._authorized_commands(issue_api, issue, human_comments, now)),
            reporter_texts=texts.kept(),
        )

    def note_reaction(self, comment_id: int) -> None:
        self._reacted.put(comment_id, True)

    def _authorized_commands(
        self, issue_api: IssueApi, issue: models.Issue, comments: list[HumanComment], now: datetime
    ) -> Iterator[AuthorizedCommand]:
        maintainers = self._commanding_maintainers(issue_api, issue, comments)
        for comment in comments:
            if comment.command is None or comment.author is None:
                continue
            if comment.by_reporter or comment.author in maintainers:
                yield AuthorizedCommand(
                    id=comment.id,
                    author=comment.author,
                    parsed=comment.command,
                    at=comment.updated_at,
                    by_maintainer=comment.author in maintainers,
                    handled=now - comment.updated_at > MAX_AGE or self._we_reacted(issue_api, comment),
                )

    def _commanding_maintainers(
        self, issue_api: IssueApi, issue: models.Issue, comments: list[HumanComment]
    ) -> set[str]:
        others = {comment.author for comment in comments if comment.command and not comment.by_reporter}
        maintainers = {login for login in filter(None, others) if self._is_maintainer(issue_api, login)}
        # The reporter's rank matters only where there is a maintainer to overrule.
        if maintainers and issue.author and self._is_maintainer(issue_api, issue.author):
            maintainers.add(issue.author)
        return maintainers

    def _is_maintainer(self, issue_api: IssueApi, login: str) -> bool:
        return self._maintainers.recall((issue_api.ref.repository.id, login), lambda: issue_api.may_triage(login))

    def _we_reacted(self, issue_api: IssueApi, comment: HumanComment) -> bool:
        if not comment.may_have_eyes:
            return False
        if self._reacted.get(comment.id):
            return True
        reactions = issue_api.reactions(comment.id, REACTION)
        if any((reaction.author, reaction.content) == (issue_api.login, REACTION) for reaction in reactions):
            self.note_reaction(comment.id)
            return True
        return False


def read_label_events(issue_api: IssueApi, names: Container[str]) -> Iterator[LabelEvent]:
    """The events of the labels in `names`, which are in lower case."""
    for event in issue_api.events():
        if event.event not in ("labeled", "unlabeled") or event.label is None:
            continue
        name = event.label.name.lower()
        if name in names:
            by_us = event.actor is not None and event.actor.login.lower() == issue_api.login
            yield LabelEvent(name=name, added=event.event == "labeled", by_us=by_us, at=event.created_at)


def _human_comment(comment: models.Comment, issue: models.Issue) -> HumanComment:
    return HumanComment(
        id=comment.id,
        author=comment.author,
        by_reporter=comment.author is not None and comment.author == issue.author,
        created_at=comment.created_at,
        updated_at=comment.updated_at,
        command=read_command(comment.body),
        may_have_eyes=comment.reactions is None or comment.reactions.eyes > 0,
    )
