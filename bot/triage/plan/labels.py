"""Which labels to add and remove, without ever undoing what a person did."""

from collections.abc import Sequence

from bot.diagnosis.model import Diagnosis, Label
from bot.triage.plan.comments import shows_error_text
from bot.triage.plan.context import Context
from bot.triage.thread import BotComment, Thread
from bot.triage.writes import AddLabels, RemoveLabel, Write


def label_diagnosis(
    context: Context, diagnosis: Diagnosis, question: BotComment | None = None, log: str | None = None
) -> list[Write]:
    """Label the issue as the diagnosis says. `question` is our comment that already holds its request, if any."""
    if log is not None and diagnosis.outcome != "answer":
        # A log that we do not know says nothing against the issue's own labels, but it may be the text we wait for.
        return remove_needs_info(context) if shows_error_text(diagnosis.report) else []
    if diagnosis.outcome == "ask" and _was_answered(context, question):
        return set_labels(context.thread, ())
    return set_labels(context.thread, diagnosis.labels)


def set_labels(thread: Thread, wanted: Sequence[Label]) -> list[Write]:
    """Add `wanted`, and remove our other labels."""
    wanted_names = {label.name.lower() for label in wanted}
    removals = [RemoveLabel(name=name) for name in _our_labels(thread) if name.lower() not in wanted_names]
    return [*add_labels(thread, wanted), *removals]


def add_labels(thread: Thread, wanted: Sequence[Label]) -> list[Write]:
    """Add those of `wanted` that are missing, unless a person has ever removed them."""
    present = {label.name.lower() for label in thread.issue.labels}
    refused = {event.name for event in thread.label_events if not event.added and not event.by_us}
    missing = tuple(label for label in wanted if label.name.lower() not in present | refused)
    return [AddLabels(labels=missing)] if missing else []


def remove_needs_info(context: Context) -> list[Write]:
    if context.policy.broken:
        return []
    return [RemoveLabel(name=name) for name in _our_labels(context.thread) if name.lower() == context.needs_info]


def replied_since_needs_info(context: Context) -> bool:
    """Whether the reporter has replied since we first added `needs-info`."""
    times = [event.at for event in context.thread.our_label_events if event.name == context.needs_info]
    if not times:
        return False
    return any(reply.created_at > times[0] for reply in context.thread.reporter_replies)


def _was_answered(context: Context, question: BotComment | None) -> bool:
    if question:
        return context.thread.reporter_replied_after(question.id)
    # With labels only, the label itself is the question.
    return context.policy.mode == "labels" and replied_since_needs_info(context)


def _our_labels(thread: Thread) -> list[str]:
    """The issue's labels that we were the last to add."""
    last_events = {event.name: event for event in thread.label_events}
    ours = {name for name, event in last_events.items() if event.added and event.by_us}
    return [label.name for label in thread.issue.labels if label.name.lower() in ours]
