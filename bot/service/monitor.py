"""GET /healthz and GET /metrics."""

import asyncio
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.service import metrics
from bot.service.backlog import QueueCounts, census
from bot.service.queue import Queue

DEADLINE = 3


class Monitor:
    """Both routes are public, so neither names a repository, an issue or the database."""

    def __init__(self, engine: sa.Engine, queue: Queue, threads: Sequence[threading.Thread], stall: float) -> None:
        self._engine = engine
        self._queue = queue
        self._threads = threads
        self._stall = stall
        self._executor = ThreadPoolExecutor(1, "monitor")

    async def health(self, _request: web.Request) -> web.Response:
        """200 if this process can store deliveries and run jobs; otherwise 503, and which part is at fault."""
        count = await self._census()
        parts = {"database": "ok" if count else "unreachable", "workers": self._workers(count)}
        healthy = set(parts.values()) == {"ok"}
        body = {"status": "ok" if healthy else "failing", **parts, "failed_issues": count.failed if count else None}
        return web.json_response(body, status=200 if healthy else 503)

    async def metrics(self, _request: web.Request) -> web.Response:
        """Prometheus's text format."""
        metrics.show_queue(await self._census())
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _workers(self, count: QueueCounts | None) -> str:
        if not all(thread.is_alive() for thread in self._threads):
            return "stopped"
        idle = time.monotonic() - self._queue.last_progress
        return "stalled" if count and min(count.overdue_seconds, idle) > self._stall else "ok"

    async def _census(self) -> QueueCounts | None:
        try:
            async with asyncio.timeout(DEADLINE):
                return await asyncio.get_running_loop().run_in_executor(self._executor, census, self._engine)
        except (TimeoutError, sa.exc.SQLAlchemyError):
            return None
