"""Decide what must change on an issue. The only way out to GitHub is the diagnoser that a plan is given."""

from datetime import datetime

from bot.github import models
from bot.triage.markers import VERSION
from bot.triage.plan.commands import a_command_speaks, plan_commands
from bot.triage.plan.context import Context, Diagnoser
from bot.triage.plan.first_answer import plan_first_answer
from bot.triage.plan.revision import revise_last_comment
from bot.triage.plan.stale_links import drop_stale_links
from bot.triage.plan.waiting import plan_waiting_labels
from bot.triage.plan.writes import Delete, Plan
from bot.triage.repository.policy import Policy
from bot.triage.repository.silence import reason_to_skip
from bot.triage.thread.model import Thread, split_duplicates


def plan(thread: Thread, policy: Policy, diagnoser: Diagnoser, since: datetime | None, now: datetime) -> Plan:
    """The writes that bring an issue up to date. `since` is when service began there, or None if it has not."""
    if any(comment.marker.version > VERSION for comment in thread.bot_comments):
        return Plan(reason="a newer release has answered")
    comments, duplicates = split_duplicates(thread.bot_comments)
    context = Context(thread.model_copy(update={"bot_comments": tuple(comments)}), policy, diagnoser)
    commanded = plan_commands(context)
    unprompted = Plan() if a_command_speaks(context) else _plan_unprompted(context, since, now)
    may_label = bool(commanded.writes) or _reason_to_stay_out(context) is None
    writes = (
        *(Delete(comment_id=duplicate.id) for duplicate in duplicates),
        *plan_waiting_labels(context, commanded.writes, may_add=may_label),
        *commanded.writes,
        *unprompted.writes,
    )
    if not policy.broken:
        writes += tuple(drop_stale_links(context, writes))
    return Plan(
        # Two parts may both take `needs-info` off.
        writes=tuple(dict.fromkeys(writes)),
        reason=unprompted.reason,
        person=commanded.person or unprompted.person,
        unfinished=commanded.unfinished,
    )


def _plan_unprompted(context: Context, since: datetime | None, now: datetime) -> Plan:
    """What the bot says of an issue while no command tells it to."""
    if reason := _reason_to_stay_out(context):
        return Plan(reason=reason)
    if context.state.ends_with_wrong:
        return Plan(reason="a maintainer called the answer wrong")
    if diagnoses := context.thread.diagnoses:
        return Plan(writes=tuple(revise_last_comment(context, diagnoses[-1])), person=context.thread.issue.author)
    return plan_first_answer(context, since, now)


def skip_reason(issue: models.Issue, policy: Policy) -> str | None:
    """Why the bot does nothing here unless commanded."""
    if policy.broken:
        return policy.broken
    if issue.state != "open":
        return "closed"
    if issue.by_bot:
        return "opened by a bot"
    reason = reason_to_skip(policy.config, issue.author, (label.name for label in issue.labels))
    return reason.replace("-", " ") if reason else None


def _reason_to_stay_out(context: Context) -> str | None:
    if reason := skip_reason(context.thread.issue, context.policy):
        return reason
    return "switched off" if context.state.off else None
