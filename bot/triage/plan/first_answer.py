"""Answer an issue on which the bot has no comment yet."""

from datetime import datetime

from bot.github.refs import MAX_AGE
from bot.triage.markers import ISSUE
from bot.triage.plan.comments import post_diagnosis
from bot.triage.plan.context import Context
from bot.triage.plan.labels import set_labels
from bot.triage.writes import Plan


def plan_first_answer(context: Context, since: datetime | None, now: datetime) -> Plan:
    if reason := _reason_for_silence(context, since, now):
        return Plan(reason=reason)
    diagnosis = context.diagnose()
    if diagnosis.reply is None:
        return Plan(reason="no known error" if diagnosis.report.kind == "failure" else "not a failure")
    writes = set_labels(context.thread, diagnosis.labels)
    if context.policy.mode != "labels":
        writes.insert(0, post_diagnosis(diagnosis, ISSUE, context.thread.issue.created_at))
    return Plan(writes=tuple(writes))


def _reason_for_silence(context: Context, since: datetime | None, now: datetime) -> str | None:
    opened_at = context.thread.issue.created_at
    if _answer_was_deleted(context):
        return "our answer was deleted"
    if context.policy.mode == "command":
        return "commands only"
    if now - opened_at > MAX_AGE:
        return "over 3 days old"
    if since is None or opened_at < since:
        return "older than our service here"
    if context.thread.others_replied:
        return "another person has replied"
    return None


def _answer_was_deleted(context: Context) -> bool:
    """A comment is written before its label and its reaction, so either one without it tells of a deletion."""
    if context.thread.our_label_events:
        return True
    return bool(context.state.commands) and not context.thread.bot_comments
