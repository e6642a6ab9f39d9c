"""Notices processes that never return, so that the others can take over their jobs."""

import logging
import time

import sqlalchemy as sa

from bot.server.storage.database import upsert
from bot.server.storage.schema import processes

log = logging.getLogger(__name__)

# A process is dead when this many of our beats have gone by without one of its own.
BEATS_TO_TAKEOVER = 10


class Heartbeat:
    """This process's sign of life. It counts beats and compares no times, so the machines' clocks need not agree.

    Only our own unbroken beats count against another process. After a database outage, or a pause of our own, the
    count starts again: otherwise every process would find the others dead, and run their live jobs a second time.
    """

    def __init__(self, engine: sa.Engine, process_id: str, takeover_seconds: float) -> None:
        self.interval = takeover_seconds / BEATS_TO_TAKEOVER
        self._engine = engine
        self._id = process_id
        self._longest_gap = takeover_seconds / 2
        self._last_beat = time.monotonic()
        # For each other process: its beats, and how many of ours they have stood still for.
        self._watched: dict[str, tuple[int, int]] = {}

    def beat(self) -> None:
        """Show that we are alive, and mark as dead the processes that are not."""
        watched, self._watched = self._watched, {}  # A beat that fails leaves the count at nothing.
        with self._engine.begin() as connection:
            mine = upsert(connection, processes).values(id=self._id, beats=0)
            connection.execute(mine.on_conflict_do_update(index_elements=["id"], set_={"beats": processes.c.beats + 1}))
            others = connection.execute(sa.select(processes).where(processes.c.id != self._id)).all()
        previous, self._last_beat = self._last_beat, time.monotonic()
        if self._last_beat - previous > self._longest_gap:
            watched = {}
        for other, beats in others:
            seen, missed = watched.get(other, (None, 0))
            missed = missed + 1 if beats == seen else 0
            self._watched[other] = (beats, missed)
            if missed >= BEATS_TO_TAKEOVER and self._mark_dead(other, processes.c.beats == beats):
                log.warning("process %s has stopped beating", other)

    def leave(self) -> None:
        """Hand any unfinished jobs over at once."""
        self._mark_dead(self._id)

    def _mark_dead(self, process_id: str, *conditions: sa.ColumnElement[bool]) -> bool:
        with self._engine.begin() as connection:
            return connection.execute(processes.delete().where(processes.c.id == process_id, *conditions)).rowcount > 0


def living(engine: sa.Engine) -> set[str]:
    """The ids of the processes that have not been marked dead."""
    with engine.connect() as connection:
        return set(connection.scalars(sa.select(processes.c.id)))
