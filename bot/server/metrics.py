"""What /metrics shows. The queue, the index and the feedback are the whole database's; all else counts this process."""

import math
from collections.abc import Container, Iterable
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics

from bot.review.client import Failure
from bot.review.verdict import Attempt
from bot.server.feedback.figures import RuleCounts
from bot.server.feedback.store import NOT_RULES
from bot.server.jobs.counts import QueueCounts

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()
ProcessCollector(registry=registry)

deliveries = Counter("triage_deliveries", "Webhook deliveries, by what became of them.", ["result"], registry=registry)
jobs = Counter("triage_jobs", "Jobs that ran, by how they ended.", ["result"], registry=registry)
findings = Counter("triage_findings", "Answers posted, by family of error.", ["family"], registry=registry)
api_requests = Counter(
    "triage_api_requests", "Requests to GitHub. Status 0 is no reply.", ["method", "status"], registry=registry
)
scans = Counter("triage_catch_up_scans", "Catch-up scans of one repository.", ["result"], registry=registry)
syncs = Counter("triage_syncs", "Syncs of one repository's index.", ["result"], registry=registry)
time_to_answer = Histogram(
    "triage_time_to_answer_seconds",
    "From an issue or a command to its answer.",
    buckets=(1, 2, 5, 10, 30, 60, 300, 900, 3600, 6 * 3600, 24 * 3600),
    registry=registry,
)
reviews = Counter("triage_model_requests", "Reviews, by what came of them.", ["result"], registry=registry)
_tokens = Counter("triage_model_tokens", "Tokens, as the model's service counts them.", ["kind"], registry=registry)
_review_seconds = Histogram(
    "triage_model_seconds", "How long a request to the model took.", buckets=(1, 2, 5, 10, 20, 30), registry=registry
)
database_up = Gauge("triage_database_up", "Whether the database answers, and can store deliveries.", registry=registry)
_depth = Gauge("triage_queue_depth", "Issues with work outstanding.", ["state"], registry=registry)
_age = Gauge("triage_queue_age_seconds", "How long the oldest of those has waited.", registry=registry)
_failed = Gauge("triage_failed_issues", "Issues whose job ran out of attempts.", registry=registry)
index_threads = Gauge("triage_index_threads", "Threads in the index.", registry=registry)
_answers = Gauge("triage_answers", "Answers on GitHub, withdrawn ones included.", ["rule"], registry=registry)
_feedback = Gauge("triage_feedback", "People's verdicts on those.", ["rule", "verdict"], registry=registry)

# A series that first appears at 1 hides that event from rate() and increase().
for _result in ("stored", "ignored", "unauthorized", "invalid", "too_large", "unavailable"):
    deliveries.labels(_result)
for _result in ("done", "postponed", "retried", "dropped", "failed"):
    jobs.labels(_result)
for _result in ("done", "failed"):
    scans.labels(_result)
for _result in ("done", "postponed", "failed"):
    syncs.labels(_result)
for _result in ("verdict", "over_limit", *get_args(Failure)):
    reviews.labels(_result)
for _kind in ("prompt", "completion"):
    _tokens.labels(_kind)


def count_request(method: str, status: int) -> None:
    """Count one request to GitHub."""
    api_requests.labels(method, status).inc()


def count_review(attempt: Attempt) -> None:
    """Count one request to the model."""
    reviews.labels(attempt.result).inc()
    _tokens.labels("prompt").inc(attempt.usage.prompt_tokens)
    _tokens.labels("completion").inc(attempt.usage.completion_tokens)
    _review_seconds.observe(attempt.seconds)


def show_queue(counts: QueueCounts | None) -> None:
    """Set the queue's gauges. Without the database they are unknown, which is not the same as zero."""
    for state in ("ready", "delayed", "running"):
        _depth.labels(state).set(getattr(counts, state, math.nan))
    _age.set(counts.oldest_seconds if counts else math.nan)
    _failed.set(counts.failed if counts else math.nan)


def show_feedback(rules: Iterable[RuleCounts], shared_rules: Container[str]) -> None:
    """Set the gauges of feedback. The route is public, so a repository's own rules are summed without their names."""
    _answers.clear()
    _feedback.clear()
    for counts in rules:
        name = counts.rule if counts.rule in shared_rules or counts.rule in NOT_RULES else "other"
        _answers.labels(name).inc(counts.answers)
        for verdict in ("helped", "not_helped", "wrong"):
            _feedback.labels(name, verdict).inc(getattr(counts, verdict))
