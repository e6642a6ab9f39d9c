"""Whom an issue waits for: the reporter, under `needs-info`, or a maintainer, under `needs-human`."""

from collections.abc import Sequence

from bot.diagnosis.model import NEEDS_HUMAN, NEEDS_INFO
from bot.triage.plan.context import Context
from bot.triage.plan.labels import add_labels, remove_label
from bot.triage.plan.writes import Post, Write
from bot.triage.thread.model import HumanComment


def plan_waiting_labels(context: Context, other_writes: Sequence[Write], *, may_add: bool) -> list[Write]:
    """Follow the conversation with the two labels. They go even from an issue that is closed or switched off."""
    if context.policy.broken:
        return []  # The labels' names are not known.
    writes = []
    if question_is_settled(context) and not any(map(_asks_anew, other_writes)):
        writes += remove_label(context, NEEDS_INFO)
    if not _needs_human(context):
        return writes + remove_label(context, NEEDS_HUMAN)
    if may_add:
        return writes + add_labels(context, [context.options.fixed_label(NEEDS_HUMAN)])
    return writes


def question_is_settled(context: Context) -> bool:
    """Whether, since we asked, a maintainer has taken over or the reporter has said that no error will come."""
    comments = _comments_since_question(context)
    maintainer_replies = {reply.id for reply in context.thread.maintainer_replies}
    return any(comment.id in maintainer_replies or _has_no_error_to_give(comment) for comment in comments)


def _asks_anew(write: Write) -> bool:
    return isinstance(write, Post) and write.marker.outcome == "ask"


def _comments_since_question(context: Context) -> Sequence[HumanComment]:
    thread = context.thread
    for question in reversed(thread.diagnoses):
        if question.marker.subject == "ask":
            return [comment for comment in thread.human_comments if comment.id > question.id]
    # With labels only, or once the question is deleted, the label is all there is of it.
    for event in thread.our_label_events:
        if event.label_id == NEEDS_INFO:
            return [comment for comment in thread.human_comments if comment.created_at >= event.at]
    return []


def _has_no_error_to_give(comment: HumanComment) -> bool:
    if not comment.by_reporter or comment.hidden:
        return False
    if comment.command and comment.command.action == "wrong":
        return True
    return bool(comment.stances & {"no_error", "helped", "solved"})


def _needs_human(context: Context) -> bool:
    """Whether our answer has failed, and since then no maintainer has replied and the reporter has not got past it."""
    failures = [verdict.comment_id for verdict in context.verdicts.values() if verdict.verdict == "not_helped"]
    if wrong := context.state.newest("wrong", "complaint"):
        failures.append(wrong.id)
    endings = [reply.id for reply in context.thread.maintainer_replies]
    if wrong and wrong.by_maintainer and wrong.author == context.thread.issue.author:
        endings += [reply.id for reply in context.thread.reporter_replies]
    endings += [reply.id for reply in context.thread.reporter_replies if reply.stances & {"helped", "solved"}]
    if canned := context.state.newest("canned"):
        endings.append(canned.id)
    return bool(failures) and max(failures) >= max(endings, default=0)
