"""Stores deliveries, on one thread and many to a commit, so that the event loop never waits for the database."""

import asyncio
import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable

import sqlalchemy as sa

from bot.server.jobs.backlog import Backlog, Priority, Task
from bot.server.storage.database import explain
from bot.server.storage.watch import StorageFault, fault_of
from bot.triage.events import Event

log = logging.getLogger(__name__)

DEADLINE = 4
BATCH = 200
MOST_HELD = 10_000
# Beyond this many deliveries in a minute, a person's jobs go behind everyone else's.
FLOOD = 10

_Held = tuple[Task, "asyncio.Future[bool]"]


class Intake:
    """The deliveries on their way to the database.

    One that misses its deadline is still held, and stored once the database is back. Catch-up would find it too, but
    not if it was the opening that starts a repository's service.
    """

    def __init__(self, backlog: Backlog, on_stored: Callable[[int], None]) -> None:
        self._backlog = backlog
        self._on_stored = on_stored
        self._held: deque[_Held] = deque()
        self._arrived = threading.Event()
        self._senders: Counter[str] = Counter()
        self._minute = 0.0
        # Why the held deliveries are not being stored.
        self.fault: StorageFault | None = None
        self.thread = threading.Thread(target=self._write_for_ever, name="intake", daemon=True)

    async def store(self, event: Event) -> bool:
        """Whether the event's job was safely stored within the deadline."""
        if len(self._held) >= MOST_HELD:
            return False
        opened_at = event.opened_at.timestamp() if event.opened_at else None
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._held.append((Task(event.issue, self._priority(event.sender), opened_at), stored))
        self._arrived.set()
        try:
            async with asyncio.timeout(DEADLINE):
                return await stored
        except TimeoutError:
            return False

    def _priority(self, sender: str) -> Priority:
        if (minute := time.monotonic() // 60) != self._minute:
            self._minute, self._senders = minute, Counter()
        self._senders[sender] += 1
        return Priority.FLOODED if self._senders[sender] > FLOOD else Priority.DELIVERED

    def _write_for_ever(self) -> None:
        while self._arrived.wait():
            self._arrived.clear()
            while batch := [self._held.popleft() for _ in range(min(len(self._held), BATCH))]:
                self._write(batch)
                self._on_stored(len(batch))

    def _write(self, batch: list[_Held]) -> None:
        try:
            self._add_when_possible([task for task, _ in batch])
        except Exception as error:
            if len(batch) > 1:  # One task that cannot be stored must not take the others with it.
                for held in batch:
                    self._write([held])
                return
            log.error("%s: cannot be stored: %s", batch[0][0].issue, explain(error))
            _answer(batch, stored=False)
        else:
            _answer(batch, stored=True)

    def _add_when_possible(self, tasks: list[Task]) -> None:
        while True:
            try:
                self._backlog.add(tasks)
            except sa.exc.DBAPIError as error:
                earlier, self.fault = self.fault, fault_of(error)
                if self.fault is None:
                    raise
                if earlier is None:
                    log.error("deliveries cannot be stored until the database is back: %s", explain(error))
                time.sleep(0.5)
            else:
                self.fault = None
                return


def _answer(batch: list[_Held], *, stored: bool) -> None:
    def resolve() -> None:
        for _, future in batch:
            if not future.done():
                future.set_result(stored)

    batch[0][1].get_loop().call_soon_threadsafe(resolve)
