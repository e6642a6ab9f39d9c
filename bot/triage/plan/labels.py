"""Which labels to add and remove, without ever undoing what a person did."""

from collections.abc import Sequence

from bot.diagnosis.model import FIXED_LABELS, HELD_BACK, NEEDS_HUMAN, NEEDS_INFO, Diagnosis, Label
from bot.triage.plan.context import Context, shows_error_text
from bot.triage.plan.writes import AddLabels, RemoveLabel, Write


def label_diagnosis(context: Context, diagnosis: Diagnosis, log: str | None = None) -> list[Write]:
    """Label the issue as the diagnosis says."""
    if log is None or diagnosis.findings:
        return set_labels(context, diagnosis.labels)
    # A log that we do not know says nothing against the issue's own labels, but it may be the text we wait for.
    return remove_label(context, NEEDS_INFO) if shows_error_text(diagnosis.report) else []


def set_labels(context: Context, wanted: Sequence[Label]) -> list[Write]:
    """Add `wanted`, and remove our others. `needs-human` is no part of a diagnosis, and stays."""
    if context.policy.mode == "labels":  # All advice is kept back here, so the label would say nothing.
        wanted = [label for label in wanted if label.name != context.options.label_name(HELD_BACK)]
    kept = {label.name.lower() for label in wanted} | {context.options.label_name(NEEDS_HUMAN).lower()}
    removals = [RemoveLabel(name=name) for name in _our_labels(context) if name.lower() not in kept]
    return [*add_labels(context, wanted), *removals]


def add_labels(context: Context, wanted: Sequence[Label]) -> list[Write]:
    """Add those of `wanted` that are missing, unless a person has ever removed them, under any of their names."""
    thread = context.thread
    present = {label.name.lower() for label in thread.issue.labels}
    refused = {event.label_id for event in thread.label_events if not event.added and not event.by_us}
    missing = {}
    for label in wanted:
        name = label.name.lower()
        if name not in present and context.policy.label_ids[name] not in refused:
            missing[name] = label
    return [AddLabels(labels=tuple(missing.values()))] if missing else []


def remove_label(context: Context, label_id: str) -> list[Write]:
    if context.policy.broken:
        return []
    target = context.options.label_name(label_id).lower()
    return [RemoveLabel(name=name) for name in _our_labels(context) if name.lower() == target]


def labels_tell_of_advice(context: Context) -> bool:
    """Whether we must have posted advice here. A deleted comment leaves no other trace.

    A family's label comes with advice, or with `held-back`. That goes once the advice is posted.
    """
    thread = context.thread
    labeled = {event.label_id for event in thread.our_label_events}
    families = labeled - FIXED_LABELS.keys()
    if HELD_BACK not in labeled:
        return bool(families)
    if _is_on(context, HELD_BACK):
        return False
    # Where the error was edited away, we took its family off too.
    last_events = {event.label_id: event for event in thread.label_events}
    return any(last_events[family].added or not last_events[family].by_us for family in families)


def _is_on(context: Context, label_id: str) -> bool:
    return context.options.label_name(label_id).lower() in map(str.lower, _our_labels(context))


def _our_labels(context: Context) -> list[str]:
    """The issue's labels that we were the last to add, but for those of an earlier config."""
    last_events = {event.name: event for event in context.thread.label_events}
    ours = {name for name, event in last_events.items() if event.added and event.by_us}
    ours &= context.policy.label_ids.keys()
    return [label.name for label in context.thread.issue.labels if label.name.lower() in ours]
