"""Answer an issue on which the bot has no diagnosis yet."""

from datetime import datetime

from bot.diagnosis.model import NEEDS_HUMAN, NEEDS_INFO
from bot.triage.markers import ISSUE
from bot.triage.plan.context import Context
from bot.triage.plan.labels import remove_label, set_labels
from bot.triage.plan.posts import post_diagnosis
from bot.triage.plan.waiting import without_settled_question
from bot.triage.plan.writes import Plan
from bot.triage.thread.model import MAX_AGE


def plan_first_answer(context: Context, since: datetime | None, now: datetime) -> Plan:
    if any(event.label_id != NEEDS_HUMAN for event in context.thread.our_label_events):
        return _follow_with_labels(context)
    if reason := _reason_for_silence(context, since, now):
        return Plan(reason=reason)
    diagnosis = context.diagnose()
    if diagnosis.reply is None:
        return Plan(reason="no known error" if diagnosis.report.kind == "failure" else "not a failure")
    writes = set_labels(context, diagnosis.labels)
    if context.policy.mode != "labels":
        writes.insert(0, post_diagnosis(context, diagnosis, ISSUE, context.thread.issue.created_at))
    return Plan(writes=tuple(writes))


def _follow_with_labels(context: Context) -> Plan:
    """We have labelled the issue, yet have no comment on it: labels are all that is wanted here, or it was deleted."""
    reporter = context.thread.issue.author
    if context.policy.mode == "labels":
        diagnosis = without_settled_question(context, context.diagnose())
        return Plan(writes=tuple(set_labels(context, diagnosis.labels)), person=reporter)
    removal = remove_label(context, NEEDS_INFO)
    if removal and context.by_rules(pictures=False).outcome != "ask":
        return Plan(writes=tuple(removal), person=reporter)
    return Plan(reason="our answer was deleted")


def _reason_for_silence(context: Context, since: datetime | None, now: datetime) -> str | None:
    issue = context.thread.issue
    if _answer_to_command_was_deleted(context):
        return "our answer was deleted"
    if context.policy.mode == "command":
        return "commands only"
    if now - issue.created_at > MAX_AGE:
        return "over 3 days old"
    if since is None or issue.created_at < since:
        return "older than our service here"
    if issue.by_team:
        return "opened by a maintainer"
    if context.thread.other_replies:
        return "another person has replied"
    return None


def _answer_to_command_was_deleted(context: Context) -> bool:
    """An answer is written before its command's reaction, so a command that is done had one."""
    if any(comment.marker.outcome != "usage" for comment in context.thread.bot_comments):
        return False
    return context.state.newest("diagnose", "canned", "complaint") is not None
