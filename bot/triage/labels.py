"""Which labels to add and remove, without ever undoing what a person did."""

from collections.abc import Sequence

from bot.diagnosis.model import Label
from bot.triage.thread import Thread
from bot.triage.writes import AddLabels, RemoveLabel, Write


def our_labels(thread: Thread) -> list[str]:
    """Those on the issue that we were the last to add."""
    last = {event.name.lower(): event for event in thread.label_events}
    events = ((label.name, last.get(label.name.lower())) for label in thread.issue.labels)
    return [name for name, event in events if event and event.added and event.by_us]


def label_steps(thread: Thread, wanted: Sequence[Label]) -> list[Write]:
    present = {label.name.lower() for label in thread.issue.labels}
    refused = {event.name.lower() for event in thread.label_events if not event.added and not event.by_us}
    missing = tuple(label for label in wanted if label.name.lower() not in present | refused)
    names = {label.name.lower() for label in wanted}
    added: list[Write] = [AddLabels(labels=missing)] if missing else []
    return added + [RemoveLabel(name=name) for name in our_labels(thread) if name.lower() not in names]
