"""The bot's answers on an issue, and what people have said of each. Reactions are counted elsewhere."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from bot.base import Frozen
from bot.github import models
from bot.triage.thread.model import BotComment, HumanComment, Thread, split_duplicates
from bot.triage.thread.sorting import thread_of

Verdict = Literal["helped", "not_helped", "wrong"]


class Answer(Frozen):
    """One of our comments that gave a rule's answer, asked for the error, or linked to earlier threads."""

    comment_id: int
    node_id: str
    # A rule's id, or `ask`, or `related` for links alone, or `in-docs` if a section is among those.
    rule: str
    created_at: datetime
    withdrawn: bool
    # By login, in lower case.
    verdicts: dict[str, Verdict]
    # The thread whose saved answer it links to first, as OWNER/REPO#NUMBER.
    saved: str | None = None


class ReporterVerdict(NamedTuple):
    """What the reporter last said of an answer, and in which comment."""

    verdict: Verdict
    comment_id: int


def read_answers(issue: models.Issue, comments: Iterable[models.Comment], login: str) -> tuple[Answer, ...]:
    """The answers among an issue's comments, which are oldest first. `login` is ours."""
    return answers_in(thread_of(issue, comments, login.lower()))


def answers_in(thread: Thread) -> tuple[Answer, ...]:
    comments = [comment for comment in split_duplicates(thread.diagnoses)[0] if comment.marker.subject]
    verdicts: dict[int, dict[str, Verdict]] = {comment.id: {} for comment in comments}
    # A person counts once for a rule, though the bot may have said it twice, as in two languages.
    last_said: dict[tuple[str, str], tuple[int, Verdict]] = {}
    by_reporter = reporter_verdicts(thread)
    for comment in comments:
        if thread.issue.author and comment.id in by_reporter:
            last_said[comment.marker.subject, thread.issue.author] = comment.id, by_reporter[comment.id].verdict
        for maintainer in _called_wrong_by(thread, comment):
            last_said[comment.marker.subject, maintainer] = comment.id, "wrong"
    for (_, person), (comment_id, verdict) in last_said.items():
        verdicts[comment_id][person] = verdict
    return tuple(_answer(comment, verdicts[comment.id]) for comment in comments)


def reporter_verdicts(thread: Thread) -> dict[int, ReporterVerdict]:
    """The reporter's verdicts, by the id of our comment.

    Their words are about our last comment until someone else replies, and from then on may be about that reply.
    """
    verdicts = {}
    under_discussion: BotComment | None = None
    comments: list[BotComment | HumanComment] = [*thread.diagnoses, *thread.human_comments]
    for comment in sorted(comments, key=lambda comment: comment.id):
        if isinstance(comment, BotComment):
            under_discussion = comment
        elif not comment.by_reporter and comment.is_reply:
            under_discussion = None
        elif under_discussion and (verdict := _verdict(comment, under_discussion)):
            verdicts[under_discussion.id] = ReporterVerdict(verdict, comment.id)
    return verdicts


def _called_wrong_by(thread: Thread, answer: BotComment) -> list[str]:
    """The maintainers whom the marker names. Under a shared login, their own commands must bear it out."""
    named = answer.marker.called_wrong_by
    if not thread.shares_login:
        return named
    maintainers_commands = {command.id for command in thread.commands if command.by_maintainer}
    witnesses = {
        comment.author
        for comment in thread.human_comments
        if comment.says_wrong and comment.id > answer.id and (comment.by_team or comment.id in maintainers_commands)
    }
    return [maintainer for maintainer in named if maintainer in witnesses]


def _verdict(comment: HumanComment, answer: BotComment) -> Verdict | None:
    if not comment.by_reporter or comment.hidden or not answer.marker.subject:
        return None
    if comment.says_wrong:
        return "not_helped"
    if answer.marker.only_asked:
        return None  # "It still fails, here is the log" answers a question, and does not judge it.
    if "not_helped" in comment.stances:
        return "not_helped"
    if "helped" in comment.stances:
        return "helped"
    return None


def _answer(comment: BotComment, verdicts: dict[str, Verdict]) -> Answer:
    return Answer(
        comment_id=comment.id,
        node_id=comment.node_id,
        rule=comment.marker.subject,
        created_at=comment.created_at,
        withdrawn=comment.marker.outcome == "withdrawn",
        verdicts=verdicts,
        saved=comment.marker.saved or None,
    )
