"""Answer an issue on which the bot has no diagnosis yet."""

from datetime import datetime

from bot.diagnosis.model import IN_DOCS, NEEDS_HUMAN, NEEDS_INFO, SEEN_BEFORE, Diagnosis
from bot.triage.markers import ISSUE
from bot.triage.plan.context import Context
from bot.triage.plan.labels import labels_tell_of_advice, remove_label, set_labels
from bot.triage.plan.posts import post_diagnosis
from bot.triage.plan.waiting import without_settled_question
from bot.triage.plan.writes import Plan
from bot.triage.repository.silence import reason_not_to_begin


def plan_first_answer(context: Context, since: datetime | None, now: datetime) -> Plan:
    if _has_answered_without_comment(context):
        return _follow_with_labels(context)
    if reason := _reason_for_silence(context, since, now):
        return Plan(reason=reason)
    diagnosis = context.diagnose()
    writes = set_labels(context, diagnosis.labels)
    if diagnosis.reply and context.policy.mode != "labels":
        writes.insert(0, post_diagnosis(context, diagnosis, ISSUE, context.thread.issue.created_at))
    # Only an issue's first labels are free: an edit's are counted against its author.
    person = context.thread.issue.author if context.thread.our_label_events else None
    return Plan(writes=tuple(writes), reason=_why_no_reply(diagnosis), person=person)


def _has_answered_without_comment(context: Context) -> bool:
    """Labels are all that is wanted here, or they tell of a comment that was deleted."""
    labeled = {event.label_id for event in context.thread.our_label_events} - {NEEDS_HUMAN}
    if context.policy.mode == "labels":
        return bool(labeled)
    return bool(labeled & {NEEDS_INFO, SEEN_BEFORE, IN_DOCS}) or labels_tell_of_advice(context)


def _why_no_reply(diagnosis: Diagnosis) -> str:
    if diagnosis.reply:
        return ""
    if reason := diagnosis.reason_against("advice") or diagnosis.reason_against("ask"):
        return f"held back: {reason}"
    return "no known error" if diagnosis.report.kind == "failure" else "not a failure"


def _follow_with_labels(context: Context) -> Plan:
    reporter = context.thread.issue.author
    if context.policy.mode == "labels":
        diagnosis = without_settled_question(context, context.diagnose())
        return Plan(writes=tuple(set_labels(context, diagnosis.labels)), person=reporter)
    removal = remove_label(context, NEEDS_INFO)
    if removal and context.by_rules(pictures=False).outcome != "ask":
        return Plan(writes=tuple(removal), person=reporter)
    return Plan(reason="our answer was deleted")


def _reason_for_silence(context: Context, since: datetime | None, now: datetime) -> str | None:
    thread, issue = context.thread, context.thread.issue
    if _answer_to_command_was_deleted(context):
        return "our answer was deleted"
    reason = reason_not_to_begin(
        context.policy.mode,
        by_team=issue.by_team,
        age=now - issue.created_at,
        others_replied=bool(thread.other_replies),
    )
    if reason:
        return reason.replace("-", " ")
    if since is None or issue.created_at < since:
        return "older than our service here"
    return None


def _answer_to_command_was_deleted(context: Context) -> bool:
    """An answer is written before its command's reaction, so a command that is done had one."""
    if any(comment.marker.outcome != "usage" for comment in context.thread.bot_comments):
        return False
    return context.state.newest("diagnose", "canned", "complaint") is not None
