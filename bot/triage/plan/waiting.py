"""Whom an issue waits for: the reporter, under `needs-info`, or a maintainer, under `needs-human`.

    Question:  NOT_ASKED --we ask--> OPEN --a maintainer replies, or no error will come--> SETTLED
    Handover:  NOT_NEEDED --our answer fails--> NEEDED --a maintainer replies, or it is solved--> NOT_NEEDED

The arrival of the error is no transition here: it changes the diagnosis, and that takes `needs-info` off.
"""

from collections.abc import Sequence
from enum import Enum, auto

from bot.diagnosis.model import NEEDS_HUMAN, NEEDS_INFO, Diagnosis
from bot.triage.plan.context import Context
from bot.triage.plan.labels import add_labels, remove_label
from bot.triage.plan.writes import Post, Write
from bot.triage.thread.model import HumanComment, Thread


class Question(Enum):
    """Where our newest request for the error stands."""

    NOT_ASKED = auto()
    OPEN = auto()
    SETTLED = auto()


class Handover(Enum):
    """Whether a maintainer must take over from the bot."""

    NOT_NEEDED = auto()
    NEEDED = auto()


def plan_waiting_labels(context: Context, other_writes: Sequence[Write], *, may_add: bool) -> list[Write]:
    """Follow the conversation with the two labels. They go even from an issue that is closed or switched off."""
    if context.policy.broken:
        return []  # The labels' names are not known.
    writes = []
    if _question(context.thread) is Question.SETTLED and not any(map(_asks_anew, other_writes)):
        writes += remove_label(context, NEEDS_INFO)
    if _handover(context) is Handover.NOT_NEEDED:
        writes += remove_label(context, NEEDS_HUMAN)
    elif may_add:
        writes += add_labels(context, [context.options.fixed_label(NEEDS_HUMAN)])
    return writes


def without_settled_question(context: Context, diagnosis: Diagnosis) -> Diagnosis:
    """The diagnosis, which does not bring `needs-info` back once its question is settled."""
    if _question(context.thread) is not Question.SETTLED:
        return diagnosis
    needs_info = context.options.label_name(NEEDS_INFO)
    labels = tuple(label for label in diagnosis.labels if label.name != needs_info)
    return diagnosis.model_copy(update={"labels": labels})


def _asks_anew(write: Write) -> bool:
    return isinstance(write, Post) and write.marker.outcome == "ask"


def _question(thread: Thread) -> Question:
    comments = _comments_since_question(thread)
    if comments is None:
        return Question.NOT_ASKED
    if any(thread.is_maintainers_reply(comment) or _has_no_error_to_give(comment) for comment in comments):
        return Question.SETTLED
    return Question.OPEN


def _comments_since_question(thread: Thread) -> Sequence[HumanComment] | None:
    for question in reversed(thread.diagnoses):
        if question.marker.subject == "ask":
            return [comment for comment in thread.human_comments if comment.id > question.id]
    # With labels only, or once the question is deleted, the label is all there is of it.
    for event in thread.our_label_events:
        if event.label_id == NEEDS_INFO:
            return [comment for comment in thread.human_comments if comment.created_at >= event.at]
    return None


def _has_no_error_to_give(comment: HumanComment) -> bool:
    if not comment.by_reporter or comment.hidden:
        return False
    return comment.says_wrong or comment.says_solved or "no_error" in comment.stances


def _handover(context: Context) -> Handover:
    """The state after each of people's comments has made its transition."""
    intents = {command.id: intent for command, intent in context.state.commands}
    not_helped = {verdict.comment_id for verdict in context.verdicts.values() if verdict.verdict == "not_helped"}
    state, reporter_is_maintainer = Handover.NOT_NEEDED, False
    for comment in context.thread.human_comments:
        intent = intents.get(comment.id)
        if intent in ("wrong", "complaint") or comment.id in not_helped:
            state = Handover.NEEDED
            reporter_is_maintainer = intent == "wrong" and comment.by_reporter
        elif intent == "canned" or _ends_handover(context.thread, comment, reporter_is_maintainer):
            state = Handover.NOT_NEEDED
    return state


def _ends_handover(thread: Thread, comment: HumanComment, reporter_is_maintainer: bool) -> bool:
    if not comment.by_reporter:
        return thread.is_maintainers_reply(comment)
    return comment.is_reply and (comment.says_solved or reporter_is_maintainer)
