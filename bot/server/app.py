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

from bot.history.index.store import HistoryStore
from bot.history.index.stored import SearchIndex
from bot.rules.catalog import Catalog
from bot.server import metrics
from bot.server.feedback.figures import rule_counts
from bot.server.feedback.store import AnswerStore
from bot.server.health import Monitor
from bot.server.jobs import housekeeping, intake
from bot.server.jobs.backlog import Backlog
from bot.server.jobs.catchup import CatchUp
from bot.server.jobs.heartbeat import Heartbeat
from bot.server.jobs.periodic import repeat
from bot.server.jobs.queue import Queue
from bot.server.jobs.worker import Worker
from bot.server.reviews import StoredReviews
from bot.server.settings import ServiceSettings
from bot.server.storage import database
from bot.server.storage.watch import StorageFault, StorageWatch
from bot.server.sync.job import SyncJob
from bot.server.webhook import LARGEST_DELIVERY, Webhook
from bot.triage.update import Triage

log = logging.getLogger(__name__)

# What a process gets for leaving cleanly, after its jobs have had TRIAGE_DRAIN_SECONDS.
LEAVING_SECONDS = 4
# Jobs share these; intake, the heartbeat and the monitor have one each. Two processes fit a limit of 20.
CONNECTIONS = 6
# A fault of the database is over once it has not been met for this many heartbeats, or seconds if those are longer.
QUIET_BEATS = 2


class Service:
    """All that runs behind the routes. Its threads are daemons: any of them may be cut off without loss."""

    def __init__(self, settings: ServiceSettings, catalog: Catalog, url: sa.URL) -> None:
        self._settings = settings
        self._url = url
        self._engine = database.connect(url, connections=CONNECTIONS)
        self._intake_engine = database.connect(url, synced=True)
        self._heartbeat_engine = database.connect(url)
        self._monitor_engine = database.connect(url)
        self._queue = Queue(self._engine)
        self._backlog = Backlog(self._engine, self._queue.client)
        self._store = HistoryStore(self._engine)
        self._index = SearchIndex(self._store)
        answers = AnswerStore(self._engine)
        self._triage = Triage(
            settings,
            catalog,
            on_request=metrics.count_request,
            history=self._index,
            muted_rules=lambda repository: answers.muted_rules(repository.id),
            reviewer=StoredReviews(self._engine, settings).review if settings.triage_model_url else None,
        )
        self._worker = Worker(settings, self._triage, self._store, self._index, self._backlog, self._queue)
        self._stranded = housekeeping.StrandedJobs(self._queue)
        self._intake = intake.Intake(self._intake_engine, self._queue)
        self._heartbeat = Heartbeat(self._heartbeat_engine, self._queue.process_id, settings.triage_takeover_seconds)
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        self._drained = threading.Event()

    def start(self) -> None:
        """Start the jobs and the chores around them."""
        settings, queue, stopping = self._settings, self._queue, self._stopping
        sync = SyncJob(settings, self._triage, self._store, self._index, self._backlog, queue, stopping)
        with database.explained(self._url):
            self._heartbeat.beat()
            # It goes on through the drain, or another process would take over the jobs that are finishing.
            self._beating = repeat("heartbeat", self._heartbeat.beat, self._heartbeat.interval, self._drained)
            queue.start(self._worker.run, sync.run)
        engines = self._engine, self._intake_engine, self._heartbeat_engine
        self._storage = StorageWatch(engines, QUIET_BEATS * max(self._heartbeat.interval, 1))
        catch_up = CatchUp(settings, self._triage, self._store, self._backlog, queue)
        keep = settings.triage_purge_seconds
        self._threads += [
            self._beating,
            repeat("takeover", self._recover, self._heartbeat.interval, stopping),
            repeat("purge", partial(housekeeping.purge, queue, self._backlog, keep), min(keep, 60), stopping),
            repeat("catch-up", partial(catch_up.run, stopping), settings.triage_catch_up_seconds, stopping),
        ]

    def application(self) -> web.Application:
        """The routes."""
        webhook = Webhook(self._settings, self._intake)
        monitor = Monitor(
            self._settings, self._monitor_engine, self._queue, self._threads, self._write_fault, self._index_metrics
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
        self._drained.set()
        self._beating.join()
        with suppress(sa.exc.SQLAlchemyError):  # Then the others will notice for themselves.
            self._heartbeat.leave()

    def _index_metrics(self) -> None:
        metrics.index_threads.set(HistoryStore(self._monitor_engine).thread_count())
        with self._monitor_engine.connect() as connection:
            metrics.show_feedback(rule_counts(connection, saved_apart=False), self._triage.catalog.paths)

    def _write_fault(self) -> StorageFault | None:
        return self._storage.fault or (StorageFault.UNREACHABLE if self._intake.is_blocked else None)

    def _recover(self) -> None:
        housekeeping.take_over(self._engine, self._queue)
        self._stranded.requeue()
        housekeeping.rescue(self._queue, self._backlog, self._worker)


def serve(settings: ServiceSettings, catalog: Catalog, listener: socket.socket) -> None:
    """Run until SIGTERM or SIGINT. Threads may be left blocked, so the caller must end the process outright."""
    url = database.parse_url(settings.database_url.get_secret_value())
    with database.opened(url), asyncio.Runner() as runner:
        log.info("TRIAGE_MODE is %s: %s", settings.triage_mode, _meaning_of_mode(settings))
        service = Service(settings, catalog, url)
        service.start()
        log.info("using the %s", database.describe(url))
        runner.run(_listen(service, listener, settings.triage_drain_seconds + LEAVING_SECONDS))


def _meaning_of_mode(settings: ServiceSettings) -> str:
    if settings.triage_mode == "dry-run":
        return "nothing is written to GitHub"
    return "the bot writes to GitHub, unless a repository's config file sets another mode"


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
