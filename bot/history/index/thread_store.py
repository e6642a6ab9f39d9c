"""The stored threads of one history, each with its search entry and the text that the entry was made from."""

import json
import time
import zlib
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import ConfigDict

from bot.base import Frozen
from bot.diagnosis.escaping import mask
from bot.history.entries import ENTRY_VERSION, entry_of
from bot.history.inbox.facts import facts_of
from bot.history.index.batches import batches
from bot.history.index.postings import StoredPostings
from bot.history.index.search import index_terms
from bot.history.index.store import IndexedRepository, empty_log, lock_history
from bot.history.index.tables import removals, threads
from bot.history.threads import PastThread
from bot.report.reader import read_outline

# Rows to a transaction: few enough that a delivery never waits long for SQLite's one writer.
BATCH = 100
_OPENING_POST = {"title", "body", "is_open"}
# Two ranges, since a database uses no index for "not equal".
IS_OUTDATED = (threads.c.entry_version < ENTRY_VERSION) | (threads.c.entry_version > ENTRY_VERSION)


class StoredThread(Frozen):
    """A thread, with GitHub's time of its last change. An export gives the thread alone."""

    # Stored threads outlive the release that wrote them, and its keys.
    model_config = ConfigDict(extra="ignore")

    thread: PastThread
    updated_at: float | None = None

    def masked(self) -> "StoredThread":
        """Without the tokens, keys and passwords that people pasted."""
        thread = self.thread
        comments = thread.comments and tuple(
            comment.model_copy(update={"body": mask(comment.body)}) for comment in thread.comments
        )
        return self.changed(title=mask(thread.title), body=mask(thread.body), comments=comments)

    def changed(self, **fields: object) -> "StoredThread":
        return self.model_copy(update={"thread": self.thread.model_copy(update=fields)})

    def packed(self) -> bytes:
        return zlib.compress(self.model_dump_json(exclude_defaults=True).encode())

    @classmethod
    def unpacked(cls, source: bytes) -> "StoredThread":
        return cls.model_validate_json(zlib.decompress(source))


class ThreadStore:
    """Reads and writes threads, each in one transaction with its postings. No secret gets past it."""

    def __init__(self, engine: sa.Engine, history: IndexedRepository) -> None:
        self._engine = engine
        self._history = history
        self._ours = threads.c.history_id == history.id

    def save(self, read: Sequence[StoredThread], read_at: float | None = None) -> int:
        """Store up to BATCH threads, and count those that changed. `read_at` is when GitHub was asked for them."""
        by_number = {stored.thread.number: stored.masked() for stored in read}
        known = self.sources(by_number)
        merged = (_keeping_comments(stored, known.get(number)) for number, stored in by_number.items())
        changed = [stored for stored in merged if stored != known.get(stored.thread.number)]
        written = self._write(changed, read_at or time.time())
        if any(stored.thread.number in known for stored in changed):
            empty_log(self._engine)
        return written

    def note_opening_post(self, stored: StoredThread) -> None:
        """Store a thread that was never stored, nor removed, or update the text of one that no sync keeps current."""
        stored, number = stored.masked(), stored.thread.number
        known = self.sources([number]).get(number)
        if known is None:
            self._write([stored])
        elif not known.updated_at:
            self._amend(known, **stored.thread.model_dump(include=_OPENING_POST))

    def remove_comment(self, number: int, comment_id: int) -> None:
        """Erase a comment, which is known by the id at the end of its address."""
        known = self.sources([number]).get(number)
        if known and known.thread.comments:
            kept = (comment for comment in known.thread.comments if not (comment.url or "").endswith(f"-{comment_id}"))
            self._amend(known, comments=tuple(kept))

    def remove(self, numbers: Collection[int]) -> None:
        """Erase all of these threads but their numbers."""
        for batch in batches(set(numbers), BATCH):
            removal = {"history_id": self._history.id, "removed_at": time.time()}
            with self._engine.begin() as connection:
                lock_history(connection, self._history)
                self._replace(connection, batch, [])
                connection.execute(removals.delete().where(self._removals_of(batch)))
                connection.execute(removals.insert(), [removal | {"number": number} for number in batch])
        if numbers:
            empty_log(self._engine)

    def rebuild_outdated(self) -> None:
        """Make anew the entries that another release wrote. If it is cut off, the batches that are done stay done."""
        numbers = [number for (number,) in self._select(threads.c.number, where=IS_OUTDATED)]
        for batch in batches(numbers, BATCH):
            these = IS_OUTDATED & threads.c.number.in_(batch)
            sources = self._select(threads.c.source, where=these)
            rows = [self._row(StoredThread.unpacked(source).masked()) for (source,) in sources]
            with self._engine.begin() as connection:
                lock_history(connection, self._history)
                # Another process may have rebuilt, replaced or removed some meanwhile.
                left = set(connection.scalars(sa.select(threads.c.number).where(self._ours, these)))
                self._replace(connection, left, [row for row in rows if row["number"] in left])

    def numbers(self, kind: str) -> set[int]:
        return {number for (number,) in self._select(threads.c.number, where=threads.c.kind == kind)}

    def count(self, kind: str) -> int:
        return int(self._select(sa.func.count(), where=threads.c.kind == kind)[0][0])

    def sources(self, numbers: Collection[int]) -> dict[int, StoredThread]:
        rows = self._select(threads.c.number, threads.c.source, where=threads.c.number.in_(numbers))
        return {number: StoredThread.unpacked(source) for number, source in rows}

    def _amend(self, stored: StoredThread, **fields: object) -> None:
        amended = stored.changed(**fields)
        if amended != stored:
            self._write([amended])
            empty_log(self._engine)

    def _row(self, stored: StoredThread) -> dict[str, Any]:
        thread = stored.thread
        report = read_outline(thread.title, thread.body)
        entry = entry_of(thread, report)
        return {
            "history_id": self._history.id,
            "number": thread.number,
            "kind": thread.kind,
            "updated_at": stored.updated_at,
            "facts": json.dumps(facts_of(thread, report, entry), ensure_ascii=False),
            "entry_version": ENTRY_VERSION,
            "entry": entry.model_dump_json(),
            "source": stored.packed(),
            "terms": " ".join(index_terms(entry)),
        }

    def _write(self, read: Sequence[StoredThread], read_at: float = 0) -> int:
        """Store threads, except those that were changed or removed later: two jobs may finish in either order.

        Without the time of their reading, any removal counts as later.
        """
        rows = {stored.thread.number: self._row(stored) for stored in read}
        if not rows:
            return 0
        times = sa.select(threads.c.number, threads.c.updated_at).where(self._ours, threads.c.number.in_(rows))
        removed = sa.select(removals.c.number).where(self._removals_of(rows), removals.c.removed_at >= read_at)
        with self._engine.begin() as connection:
            lock_history(connection, self._history)
            late = set(connection.scalars(removed))
            for number, updated_at in connection.execute(times):
                if _is_later(updated_at, rows[number]["updated_at"]):
                    late.add(number)
            newer = {number: row for number, row in rows.items() if number not in late}
            self._replace(connection, newer, list(newer.values()))
            connection.execute(removals.delete().where(self._removals_of(newer)))
        return len(newer)

    def _replace(self, connection: sa.Connection, numbers: Collection[int], rows: list[dict[str, Any]]) -> None:
        """Delete the threads with these numbers and insert these rows, with the postings of both."""
        delete = threads.delete().where(self._ours, threads.c.number.in_(numbers))
        old = connection.execute(delete.returning(threads.c.number, threads.c.terms)).all()
        if rows:
            connection.execute(threads.insert(), rows)
        before = {row.number: set(row.terms.split()) for row in old}
        after = {row["number"]: set(row["terms"].split()) for row in rows}
        StoredPostings(connection, self._history).change(before, after)

    def _removals_of(self, numbers: Collection[int]) -> sa.ColumnElement[bool]:
        return (removals.c.history_id == self._history.id) & removals.c.number.in_(numbers)

    def _select(self, *columns: sa.ColumnElement[Any], where: sa.ColumnElement[bool]) -> list[Any]:
        with self._engine.connect() as connection:
            return list(connection.execute(sa.select(*columns).where(self._ours, where)))


def _keeping_comments(stored: StoredThread, old: StoredThread | None) -> StoredThread:
    """An export that was made without comments does not say that they are gone."""
    if stored.thread.comments is not None or old is None:
        return stored
    return stored.changed(comments=old.thread.comments)


def _is_later(stored: float | None, offered: float | None) -> bool:
    """A whole thread from GitHub always outranks an export, which no later sync would put right."""
    if not stored:
        return False
    return offered is None or stored > offered
