"""Sort an issue's comments into the bot's and people's, with no request to GitHub."""

from collections import deque
from collections.abc import Iterable

from bot.github import models
from bot.github.client import is_shared_login
from bot.report.replies import is_auto_reply, stances_of
from bot.triage.commands import read_command, without_command
from bot.triage.thread.model import HumanComment, Thread, as_bot_comment

# Characters kept at each end of the reporter's comments: no fewer than a report reads.
_END = 1 << 20


def thread_of(issue: models.Issue, comments: Iterable[models.Comment], login: str) -> Thread:
    """The thread, without what takes further requests: who may command, and the label events. `login` is ours."""
    bot_comments, human_comments, texts = [], [], _Ends()
    for comment in comments:
        if ours := as_bot_comment(comment, login):
            bot_comments.append(ours)
            continue
        if comment.by_bot or is_auto_reply(comment.body):
            continue
        human, text = _read_human_comment(comment, issue)
        human_comments.append(human)
        if human.by_reporter and not human.hidden:
            texts.add(comment.id, text)
    return Thread(
        issue=issue,
        shares_login=is_shared_login(login),
        bot_comments=tuple(bot_comments),
        human_comments=tuple(human_comments),
        reporter_texts=texts.kept(),
    )


def _read_human_comment(comment: models.Comment, issue: models.Issue) -> tuple[HumanComment, str]:
    """The comment, and its text without a command's words."""
    by_reporter = comment.author is not None and comment.author == issue.author
    command = read_command(comment.body)
    if command and command.heads_a_log and by_reporter:
        command = command.model_copy(update={"action": "diagnose"})
    text = without_command(comment.body, command) if command else comment.body
    human = HumanComment(
        id=comment.id,
        author=comment.author,
        by_reporter=by_reporter,
        by_team=comment.by_team,
        created_at=comment.created_at,
        updated_at=comment.updated_at,
        command=command,
        stances=stances_of(text),
        hidden=comment.minimized is not None,
        may_have_eyes=comment.reactions is None or comment.reactions.eyes > 0,
    )
    return human, text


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
