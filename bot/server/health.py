"""GET /healthz and GET /metrics."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

import sqlalchemy as sa
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.server import metrics
from bot.server.jobs.counts import QueueCounts, count_queue
from bot.server.jobs.queue import Queue
from bot.server.settings import ServiceSettings
from bot.server.storage.watch import StorageFault, fault_of

DEADLINE = 3

Value = TypeVar("Value")


class Monitor:
    """The two handlers. Both routes are public, so neither names a repository, an issue or the database."""

    def __init__(
        self,
        settings: ServiceSettings,
        engine: sa.Engine,
        queue: Queue,
        threads: Sequence[threading.Thread],
        write_fault: Callable[[], StorageFault | None],
        read_gauges: Callable[[], None],
    ) -> None:
        self._engine = engine
        self._queue = queue
        self._threads = threads
        self._mode = settings.triage_mode
        # Longer than a takeover, during which a dead process's partitions are rightly blocked.
        self._stall_seconds = 6 * settings.triage_takeover_seconds
        self._write_fault = write_fault
        self._read_gauges = read_gauges
        self._executor = ThreadPoolExecutor(1, "monitor")

    async def health(self, _request: web.Request) -> web.Response:
        """200 if this process can store deliveries and run jobs; otherwise 503, and which part is at fault."""
        counts, fault = await self._inspect()
        workers = self._workers(counts)
        body = {"status": "ok", "database": "ok", "workers": workers, "failed_issues": counts and counts.failed}
        body["mode"] = self._mode
        if fault:
            body |= {"database": fault.name.lower(), "cause": fault.cause}
        if fault or workers != "ok":
            return web.json_response(body | {"status": "failing"}, status=503)
        return web.json_response(body)

    async def metrics(self, _request: web.Request) -> web.Response:
        """Prometheus's text format."""
        counts, fault = await self._inspect()
        metrics.database_up.set(fault is None)
        metrics.show_queue(counts)
        if counts:
            with suppress(TimeoutError, sa.exc.SQLAlchemyError):  # They then keep their last values.
                await self._in_time(self._read_gauges)
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _workers(self, counts: QueueCounts | None) -> str:
        if not all(thread.is_alive() for thread in self._threads):
            return "stopped"
        idle_seconds = time.monotonic() - self._queue.last_progress
        if counts and min(counts.overdue_seconds, idle_seconds) > self._stall_seconds:
            return "stalled"
        return "ok"

    async def _inspect(self) -> tuple[QueueCounts | None, StorageFault | None]:
        try:
            counts = await self._in_time(partial(count_queue, self._engine))
        except (TimeoutError, sa.exc.SQLAlchemyError) as error:
            return None, fault_of(error) or StorageFault.UNREACHABLE
        return counts, self._write_fault()

    async def _in_time(self, read: Callable[[], Value]) -> Value:
        async with asyncio.timeout(DEADLINE):
            return await asyncio.get_running_loop().run_in_executor(self._executor, read)
