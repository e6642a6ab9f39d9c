"""Counts the backlog of all processes, for /healthz and /metrics."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.server.storage.schema import backlog

_NOW = sa.bindparam("now", type_=sa.Double)
_WAITING = backlog.c.state == "waiting"
_READY = sa.and_(_WAITING, backlog.c.due_at <= _NOW)
_FAILED = backlog.c.state == "failed"
_COUNTS = sa.select(
    sa.func.count().filter(_READY),
    sa.func.count().filter(_WAITING, backlog.c.due_at > _NOW),
    sa.func.count().filter(backlog.c.state == "running"),
    sa.func.count().filter(_FAILED),
    _NOW - sa.func.coalesce(sa.func.min(backlog.c.asked_at).filter(~_FAILED), _NOW),
    _NOW - sa.func.coalesce(sa.func.min(backlog.c.due_at).filter(_READY), _NOW),
)


@dataclass(frozen=True, slots=True)
class QueueCounts:
    """How many issues are in each state, and how long the oldest have waited."""

    ready: int
    delayed: int
    running: int
    failed: int
    oldest_seconds: float
    overdue_seconds: float


def count_queue(engine: sa.Engine) -> QueueCounts:
    with engine.connect() as connection:
        counts: Sequence[Any] = connection.execute(_COUNTS, {"now": time.time()}).one()
    return QueueCounts(*counts)
