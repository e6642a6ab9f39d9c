"""The stored threads of one history, each with its search entry and the text that the entry was made from."""

import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from bot.base import Frozen
from bot.diagnosis.escaping import mask
from bot.diagnosis.related import Fix
from bot.history.batches import batches
from bot.history.entries import ENTRY_VERSION, Entry, entry_of
from bot.history.fixes import pick_fix
from bot.history.store import IndexedRepository
from bot.history.tables import histories, threads
from bot.history.threads import PastThread
from bot.report.reader import read_report

# Rows to a transaction: few enough that a delivery never waits long for SQLite's one writer.
BATCH = 100
_LONGEST_ERROR = 300
_OPENING_POST = {"title", "body", "is_open"}
_IS_STORED = threads.c.source.is_not(None)


class HistoryDropped(Exception):
    """The history was deleted while it was being written."""

    def __init__(self, history: IndexedRepository) -> None:
        super().__init__(f"the index of {history.name} was dropped meanwhile")


class StoredThread(Frozen):
    """A thread, and how to find it again on GitHub. An export gives the thread alone."""

    thread: PastThread
    node_id: str | None = None
    updated_at: float | None = None
    # By the comment's address.
    comment_node_ids: dict[str, str] = Field(default_factory=dict)

    def packed(self) -> bytes:
        return zlib.compress(self.model_dump_json(exclude_defaults=True).encode())

    @classmethod
    def unpacked(cls, source: bytes) -> "StoredThread":
        return cls.model_validate_json(zlib.decompress(source))


class ThreadStore:
    """Reads and writes threads. `give_way` is called before each costly step, and may pause for more urgent work."""

    def __init__(
        self, engine: sa.Engine, history: IndexedRepository, give_way: Callable[[], object] = lambda: None
    ) -> None:
        self._engine = engine
        self._history = history
        self._give_way = give_way
        self._ours = threads.c.history_id == history.id

    def save(self, read: Sequence[StoredThread], read_at: float = 0) -> int:
        """Store up to BATCH threads, and count those that changed. It settles the stale marks older than `read_at`."""
        by_number = {stored.thread.number: stored for stored in read}
        known = dict(self._select(threads.c.number, threads.c.source, where=threads.c.number.in_(by_number)))
        merged = (_keeping_comments(stored, known.get(number)) for number, stored in by_number.items())
        changed = [stored for stored in merged if known.get(stored.thread.number) != stored.packed()]
        written = self._write([self._row(stored) for stored in changed])
        if read_at:
            self.mark_fresh(by_number, read_at)
        return written

    def note_opening_post(self, stored: StoredThread) -> None:
        """Store a thread that was never stored, nor removed, or update the text of one that no sync keeps current."""
        rows = self._select(threads.c.source, threads.c.updated_at, where=threads.c.number == stored.thread.number)
        if not rows:
            self._write([self._row(stored)])
        elif rows[0].source and not rows[0].updated_at:
            self._amend(StoredThread.unpacked(rows[0].source), stored.thread.model_dump(include=_OPENING_POST))

    def remove_comment(self, number: int, comment_id: int) -> None:
        """Erase a comment, which is known by the id at the end of its address."""
        for (source,) in self._select(threads.c.source, where=(threads.c.number == number) & _IS_STORED):
            stored = StoredThread.unpacked(source)
            if comments := stored.thread.comments:
                kept = tuple(comment for comment in comments if not (comment.url or "").endswith(f"-{comment_id}"))
                self._amend(stored, {"comments": kept})

    def remove(self, numbers: Collection[int]) -> None:
        """Erase all of these threads but their numbers."""
        blank = dict.fromkeys(column.name for column in threads.c if column.nullable)
        for number in numbers:
            with self._revising() as (connection, revision):
                connection.execute(threads.delete().where(self._ours, threads.c.number == number))
                key = {"history_id": self._history.id, "number": number, "revision": revision}
                connection.execute(threads.insert(), blank | key)

    def rebuild_outdated(self) -> Iterator[int]:
        """Make anew the entries that another release wrote. Yields how many are done after each batch."""
        outdated = threads.c.entry_version != ENTRY_VERSION
        numbers = [number for (number,) in self._select(threads.c.number, where=outdated)]
        done = 0
        for batch in batches(numbers, BATCH):
            sources = self._select(threads.c.source, where=outdated & threads.c.number.in_(batch))
            done += self._write([self._row(StoredThread.unpacked(source)) for (source,) in sources])
            yield done

    def mark_stale(self, numbers: Collection[int]) -> None:
        """Have these threads read again, whether or not GitHub lists them as changed."""
        self._set_stale_at(time.time(), threads.c.number.in_(numbers) & threads.c.node_id.is_not(None))

    def mark_fresh(self, numbers: Collection[int], read_at: float) -> None:
        self._set_stale_at(None, threads.c.number.in_(numbers) & (threads.c.stale_at <= read_at))

    def stale(self) -> dict[int, str]:
        """The node id of each thread that is marked stale, by number."""
        return dict(self._select(threads.c.number, threads.c.node_id, where=threads.c.stale_at.is_not(None)))

    def fixes(self) -> dict[str, int]:
        """The number of each thread whose fix is a comment, by that comment's node id."""
        return dict(self._select(threads.c.fix_node_id, threads.c.number, where=threads.c.fix_node_id.is_not(None)))

    def numbers(self, kind: str) -> set[int]:
        return {number for (number,) in self._select(threads.c.number, where=threads.c.kind == kind)}

    def count(self, kind: str) -> int:
        return int(self._select(sa.func.count(), where=threads.c.kind == kind)[0][0])

    def entries_after(self, revision: int) -> Iterator[dict[int, str | None]]:
        """What changed since that revision, in batches: each entry's JSON by number, or None if it is gone."""
        entry = sa.case((threads.c.entry_version == ENTRY_VERSION, threads.c.entry))
        order = (threads.c.revision, threads.c.number)
        query = sa.select(*order, entry).where(self._ours).order_by(*order).limit(5 * BATCH)
        later = threads.c.revision > revision
        while True:
            with self._engine.connect() as connection:
                rows = connection.execute(query.where(later)).all()
            if not rows:
                return
            yield {number: text for _, number, text in rows}
            later = sa.tuple_(*order) > (rows[-1].revision, rows[-1].number)

    def _amend(self, stored: StoredThread, changes: dict[str, Any]) -> None:
        thread = stored.thread.model_copy(update=changes)
        if thread != stored.thread:
            self._write([self._row(stored.model_copy(update={"thread": thread}))])

    def _row(self, stored: StoredThread) -> dict[str, Any]:
        self._give_way()
        thread = stored.thread
        report = read_report(thread.title, thread.body)
        entry = entry_of(thread, report)
        fix = _fix_of(entry)
        error = report.signature if thread.is_open and fix is None else None
        return {
            "history_id": self._history.id,
            "number": thread.number,
            "kind": thread.kind,
            "node_id": stored.node_id,
            "updated_at": stored.updated_at,
            "fix_node_id": fix and stored.comment_node_ids.get(fix.url),
            "open_fingerprint": error and error.fingerprint,
            "open_error": error and _error_line(error.exception, error.message),
            "entry_version": ENTRY_VERSION,
            "entry": entry.model_dump_json(),
            "source": stored.packed(),
        }

    def _write(self, rows: list[dict[str, Any]]) -> int:
        """Replace rows, except those that hold a later state: two readers of GitHub may finish in either order."""
        if not rows:
            return 0
        with self._revising() as (connection, revision):
            query = sa.select(threads.c.number, threads.c.updated_at, threads.c.stale_at)
            chosen = threads.c.number.in_([row["number"] for row in rows])
            present = {row.number: row for row in connection.execute(query.where(self._ours, chosen))}
            newer = []
            for row in rows:
                old = present.get(row["number"])
                if old is None or not _is_later(old.updated_at, row["updated_at"]):
                    newer.append(row | {"revision": revision, "stale_at": old.stale_at if old else None})
            if newer:
                replaced = threads.c.number.in_([row["number"] for row in newer])
                connection.execute(threads.delete().where(self._ours, replaced))
                connection.execute(threads.insert(), newer)
        return len(newer)

    @contextmanager
    def _revising(self) -> Iterator[tuple[sa.Connection, int]]:
        """A transaction with the next revision. It locks the history's row, so revisions appear in order."""
        bump = histories.update().where(histories.c.id == self._history.id).values(revision=histories.c.revision + 1)
        with self._engine.begin() as connection:
            revision = connection.scalar(bump.returning(histories.c.revision))
            if revision is None:
                raise HistoryDropped(self._history)
            yield connection, revision

    def _set_stale_at(self, value: float | None, where: sa.ColumnElement[bool]) -> None:
        with self._engine.begin() as connection:
            connection.execute(threads.update().where(self._ours, where).values(stale_at=value))

    def _select(self, *columns: sa.ColumnElement[Any], where: sa.ColumnElement[bool]) -> list[Any]:
        with self._engine.connect() as connection:
            return list(connection.execute(sa.select(*columns).where(self._ours, where)))


def _keeping_comments(stored: StoredThread, old_source: bytes | None) -> StoredThread:
    """An export that was made without comments does not say that they are gone."""
    if stored.thread.comments is not None or old_source is None:
        return stored
    thread = stored.thread.model_copy(update={"comments": StoredThread.unpacked(old_source).thread.comments})
    return stored.model_copy(update={"thread": thread})


def _fix_of(entry: Entry) -> Fix | None:
    comments = entry.comments or ()
    return pick_fix(comments, entry.author, is_open=entry.is_open, pull_request_url=entry.closing_pull_request_url)


def _is_later(stored: float | None, offered: float | None) -> bool:
    """A whole thread from GitHub always outranks an export, which no later sync would put right."""
    if not stored:
        return False
    return offered is None or stored > offered


def _error_line(exception: str | None, message: str) -> str:
    line = f"{exception}: {message}" if exception else message
    # PostgreSQL refuses a NUL in text.
    return mask(line).replace("\0", "")[:_LONGEST_ERROR]
