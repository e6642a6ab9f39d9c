"""Puts the service together, runs it until a signal comes, and drains it."""

import asyncio
import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import sqlalchemy as sa
from aiohttp import web

from bot.rules.catalog import Catalog
from bot.server import metrics
from bot.server.feedback.figures import rule_counts
from bot.server.health import Monitor
from bot.server.jobs import housekeeping, intake
from bot.server.jobs.backlog import Backlog
from bot.server.jobs.catchup import CatchUp
from bot.server.jobs.heartbeat import Heartbeat
from bot.server.jobs.periodic import repeat
from bot.server.jobs.queue import Queue
from bot.server.jobs.worker import Worker
from bot.server.settings import ServiceSettings
from bot.server.storage import database
from bot.server.storage.repositories import Repositories
from bot.server.storage.watch import PROBE_SECONDS, StorageFault, StorageWatch
from bot.server.sync.job import SyncJob
from bot.server.sync.live import LiveIndex
from bot.server.sync.schedule import SYNC_QUEUE
from bot.server.sync.uninstalled import Departures
from bot.server.webhook import LARGEST_DELIVERY, Webhook
from bot.triage.update import Triage

log = logging.getLogger(__name__)

# What a process gets for leaving cleanly, after its jobs have had TRIAGE_DRAIN_SECONDS.
LEAVING_SECONDS = 4
# Jobs share these; intake, the heartbeat and the monitor have one each. Two processes fit a limit of 20.
CONNECTIONS = 6
# Between two rounds of the index's chore, so that a burst of events is stored in batches.
INDEX_PAUSE = 0.2


class Service:
    """All that runs behind the routes. Its threads are daemons: any of them may be cut off without loss."""

    def __init__(self, settings: ServiceSettings, catalog: Catalog, url: sa.URL) -> None:
        self._settings = settings
        self._url = url
        self._engine = database.connect(url, connections=CONNECTIONS)
        self._queue = Queue(self._engine)
        index = self._index = LiveIndex(self._engine, self._queue.client, partial(self._queue.wake, SYNC_QUEUE))
        self._triage = Triage(
            settings, catalog, on_request=metrics.count_request, history=index.library, muted_rules=index.muted_rules
        )
        self._backlog = Backlog(self._engine, self._queue.client)
        repositories = self._repositories = Repositories(self._engine)
        self._stranded = housekeeping.StrandedJobs(self._queue)
        self._worker = Worker(settings, self._triage, self._backlog, repositories, index)
        departures = Departures(self._engine, self._triage.github)
        self._catch_up = CatchUp(settings, self._triage, repositories, departures, self._backlog, self._queue)
        synced_backlog = Backlog(database.connect(url, synced=True), self._queue.client)
        self._intake = intake.Intake(synced_backlog, self._queue.take_up)
        self._heartbeat = Heartbeat(database.connect(url), self._queue.process_id, settings.triage_takeover_seconds)
        # One connection for both, so that a write which hangs makes the health check miss its deadline.
        self._monitor_engine = database.connect(url)
        self._storage = StorageWatch(Backlog(self._monitor_engine, self._queue.client), self._engine)
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        self._drained = threading.Event()

    def start(self) -> None:
        """Start the jobs and the chores around them."""
        with database.explained(self._url):
            self._repositories.forget_impossible_starts()
            self._index.schedule.end_pauses()
            # First, so that a small index is loaded by the time that the first job runs.
            self._indexing = repeat("index", self._index.keep_current, INDEX_PAUSE, self._stopping)
            self._heartbeat.beat()
            # It goes on through the drain, or another process would take over the jobs that are finishing.
            self._beating = repeat("heartbeat", self._heartbeat.beat, self._heartbeat.interval, self._drained)
            sync = SyncJob(self._settings, self._triage, self._index, self._repositories, self._stopping)
            self._queue.start(self._worker.run, sync.run)
        self._intake.thread.start()
        keep, interval = self._settings.triage_purge_seconds, self._settings.triage_catch_up_seconds
        self._threads += [
            self._beating,
            self._indexing,
            self._intake.thread,
            repeat("storage", self._storage.probe, PROBE_SECONDS, self._stopping),
            repeat("takeover", self._recover, self._heartbeat.interval, self._stopping),
            repeat(
                "purge", partial(housekeeping.purge, self._queue, self._backlog, keep), min(keep, 60), self._stopping
            ),
            repeat("catch-up", partial(self._catch_up.run, self._stopping), interval, self._stopping),
        ]

    def application(self) -> web.Application:
        """The routes."""
        webhook = Webhook(self._settings, self._intake, self._index.note)
        # Longer than a takeover, during which a dead process's lanes are rightly blocked.
        stall = 6 * self._settings.triage_takeover_seconds
        monitor = Monitor(
            self._monitor_engine, self._queue, self._threads, stall, self._write_fault, self._index_metrics
        )
        # Not inflated: the signature is of the bytes as sent, and comes before any work on them.
        app = web.Application(client_max_size=LARGEST_DELIVERY, handler_args={"auto_decompress": False})
        app.router.add_post("/webhook", webhook.receive)
        app.router.add_get("/healthz", monitor.health)
        app.router.add_get("/metrics", monitor.metrics)
        return app

    def drain(self) -> None:
        """Let the running jobs end. Waiting ones stay in the database."""
        self._stopping.set()
        self._queue.stop(self._settings.triage_drain_seconds)
        self._triage.close()
        self._index.library.close()
        self._drained.set()
        self._beating.join()
        with suppress(sa.exc.SQLAlchemyError):  # Then the others will notice for themselves.
            self._heartbeat.leave()

    def _index_metrics(self) -> None:
        metrics.index_threads.set(len(self._index.library))
        with self._monitor_engine.connect() as connection:
            metrics.show_feedback(rule_counts(connection), self._triage.catalog.paths)

    def _write_fault(self) -> StorageFault | None:
        return self._storage.fault or self._intake.fault

    def _recover(self) -> None:
        housekeeping.take_over(self._engine, self._queue)
        self._stranded.requeue()
        housekeeping.rescue(self._queue, self._backlog, self._worker, self._index.schedule)


def serve(settings: ServiceSettings, catalog: Catalog, listener: socket.socket) -> None:
    """Run until SIGTERM or SIGINT. Threads may be left blocked, so the caller must end the process outright."""
    url = database.parse_url(settings.database_url.get_secret_value())
    with database.opened(url), asyncio.Runner() as runner:
        service = Service(settings, catalog, url)
        service.start()
        log.info("using the %s", database.describe(url))
        runner.run(_listen(service, listener, settings.triage_drain_seconds + LEAVING_SECONDS))


async def _listen(service: Service, listener: socket.socket, drain_seconds: float) -> None:
    signalled = asyncio.Event()
    _on_signals(signalled.set)
    runner = web.AppRunner(service.application(), access_log=None, shutdown_timeout=intake.DEADLINE + 1)
    await runner.setup()
    site = web.SockSite(runner, listener)
    await site.start()
    log.info("listening on %s", site.name)
    await signalled.wait()

    log.info("draining")
    draining = threading.Thread(target=service.drain, name="drain", daemon=True)
    draining.start()
    await asyncio.gather(runner.cleanup(), asyncio.to_thread(draining.join, drain_seconds))
    log.info("stopped")


def _on_signals(action: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()

    def handle(_number: int, _frame: object) -> None:
        # Platforms repeat SIGTERM, which must not cut the drain short.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        loop.call_soon_threadsafe(action)

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
