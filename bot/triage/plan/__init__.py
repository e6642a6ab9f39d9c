"""Decide what must change on an issue. The only way out to GitHub is the diagnoser that a plan is given."""

from datetime import datetime

from bot.github import models
from bot.triage.config import PATH, Policy
from bot.triage.markers import VERSION
from bot.triage.plan.commands import plan_commands, superseded_commands
from bot.triage.plan.context import Context, Diagnoser
from bot.triage.plan.first_answer import plan_first_answer
from bot.triage.plan.labels import label_diagnosis, remove_needs_info, replied_since_needs_info
from bot.triage.plan.revision import revise_last_comment
from bot.triage.thread import Thread, split_duplicates
from bot.triage.writes import Delete, Plan, React


def plan(thread: Thread, policy: Policy, diagnoser: Diagnoser, since: datetime | None, now: datetime) -> Plan:
    """The writes that bring an issue up to date. `since` is when service began there, or None if it has not."""
    if any(comment.marker.version > VERSION for comment in thread.bot_comments):
        return Plan(reason="a newer release has answered")
    comments, duplicates = split_duplicates(thread.bot_comments)
    context = Context(thread.model_copy(update={"bot_comments": tuple(comments)}), policy, diagnoser)
    main = plan_commands(context) or plan_unprompted(context, since, now)
    superseded = superseded_commands(context)
    writes = (
        *(Delete(comment_id=duplicate.id) for duplicate in duplicates),
        *main.writes,
        *(React(comment_id=command.id) for command in superseded),
    )
    person = superseded[0].author if superseded and not main.writes else main.person
    return Plan(writes=writes, reason=main.reason, person=person)


def plan_unprompted(context: Context, since: datetime | None, now: datetime) -> Plan:
    """What the bot does while no command is waiting."""
    thread = context.thread
    reporter = thread.issue.author
    if reason := skip_reason(thread.issue, context.policy):
        return Plan(reason=reason)
    if context.state.off:
        return Plan(reason="switched off")
    diagnoses = [comment for comment in thread.bot_comments if not comment.marker.is_about_the_bot]
    if diagnoses:
        return Plan(writes=tuple(revise_last_comment(context, diagnoses[-1])), person=reporter)
    if thread.our_label_events and context.policy.mode == "labels":
        return Plan(writes=tuple(label_diagnosis(context, context.diagnose())), person=reporter)
    if replied_since_needs_info(context) and (writes := remove_needs_info(context)):
        return Plan(writes=tuple(writes), person=reporter)  # Someone deleted the question.
    return plan_first_answer(context, since, now)


def skip_reason(issue: models.Issue, policy: Policy) -> str | None:
    """Why the bot does nothing here unless commanded."""
    skipped_authors = {name.lower().removeprefix("@") for name in policy.config.skip_authors}
    skipped_labels = {name.lower() for name in policy.config.skip_labels}
    if policy.broken:
        return f"{PATH} is broken: {policy.broken}"
    if issue.state != "open":
        return "closed"
    if issue.by_bot:
        return "opened by a bot"
    if issue.author in skipped_authors:
        return "skipped author"
    if any(label.name.lower() in skipped_labels for label in issue.labels):
        return "skipped label"
    return None
