"""Stores deliveries, on a thread of its own, so that the event loop never waits for the database."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import sqlalchemy as sa

from bot.github.refs import IssueRef
from bot.history.index.store import HistoryStore
from bot.server.jobs.backlog import Backlog, Priority, Task
from bot.server.jobs.queue import Queue
from bot.server.storage.database import explain
from bot.server.storage.watch import fault_of
from bot.server.sync.changes import Takedown, apply_takedown
from bot.triage.events import Event

log = logging.getLogger(__name__)

DEADLINE = 4
MOST_HELD = 10_000
# Beyond this many deliveries in a minute, a person's jobs go behind everyone else's.
FLOOD = 10
_OUTAGE_PAUSE = 0.5


class Intake:
    """The deliveries on their way to the database. Each method says whether one was stored within the deadline.

    One that misses it is still held, and stored once the database is back. Catch-up would find most, but not a deleted
    comment, nor the opening that starts a repository's service.
    """

    def __init__(self, engine: sa.Engine, queue: Queue) -> None:
        self._backlog = Backlog(engine, queue.client)
        self._store = HistoryStore(engine)
        self._queue = queue
        self._writer = ThreadPoolExecutor(1, "intake")
        self._held: set[asyncio.Future[bool]] = set()
        self._senders: Counter[str] = Counter()
        self._minute = 0.0
        # A delivery has missed its deadline, and none has been stored since.
        self.is_blocked = False

    async def add_job(self, event: Event) -> bool:
        opened_at = event.opened_at.timestamp() if event.opened_at else None
        return await self._write(partial(self._add, Task(event.issue, self._priority(event.sender), opened_at)))

    async def change_index(self, change: Takedown | IssueRef) -> bool:
        if isinstance(change, Takedown):
            return await self._write(partial(apply_takedown, self._store, change))
        return await self._write(partial(self._queue.add_sync, change.repository.id, change.number))

    def _add(self, task: Task) -> None:
        self._backlog.add([task])
        self._queue.wake()

    def _priority(self, sender: str) -> Priority:
        if (minute := time.monotonic() // 60) != self._minute:
            self._minute, self._senders = minute, Counter()
        self._senders[sender] += 1
        return Priority.FLOODED if self._senders[sender] > FLOOD else Priority.DELIVERED

    async def _write(self, write: Callable[[], None]) -> bool:
        if len(self._held) >= MOST_HELD:
            return False
        written = asyncio.get_running_loop().run_in_executor(self._writer, self._write_when_possible, write)
        self._held.add(written)
        written.add_done_callback(self._release)
        await asyncio.wait([written], timeout=DEADLINE)
        self.is_blocked = not written.done()
        return written.done() and written.result()

    def _release(self, written: asyncio.Future[bool]) -> None:
        self._held.discard(written)
        self.is_blocked = False

    def _write_when_possible(self, write: Callable[[], None]) -> bool:
        is_first_failure = True
        while True:
            try:
                write()
            except Exception as error:
                if fault_of(error) is None:
                    log.error("a delivery cannot be stored: %s", explain(error))
                    return False
                if is_first_failure:
                    log.error("deliveries cannot be stored until the database is back: %s", explain(error))
                is_first_failure = False
                time.sleep(_OUTAGE_PAUSE)
            else:
                return True
