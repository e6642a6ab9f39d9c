"""The stored docs of one history."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

import sqlalchemy as sa

from bot.diagnosis.section import Section
from bot.history.docs.pages import sections_of
from bot.history.docs.search import section_terms
from bot.history.entries import ENTRY_VERSION
from bot.history.index.batches import batches
from bot.history.index.postings import StoredSections
from bot.history.index.store import IndexedRepository, empty_log, lock_history
from bot.history.index.tables import pages, sections

# To a transaction: few enough that a delivery never waits long for SQLite's one writer.
_SECTIONS_A_WRITE = 500
_PAGES_A_REMOVAL = 20
# The path under which the version of all the pages together is kept, until any of them is written.
_WHOLE = ""


class DocsStore:
    """Writes pages, each in one transaction with its postings. A version is any text that changes with its page."""

    def __init__(self, engine: sa.Engine, history: IndexedRepository) -> None:
        self._engine = engine
        self._history = history
        self._our_pages = pages.c.history_id == history.id
        self._our_sections = sections.c.history_id == history.id

    def is_complete(self, version: str) -> bool:
        query = sa.select(pages.c.version).where(self._our_pages, pages.c.path == _WHOLE)
        with self._engine.connect() as connection:
            return bool(connection.scalar(query) == _stamped(version))

    def mark_complete(self, version: str) -> None:
        self._write({_WHOLE: []}, {_WHOLE: version})

    def keep_only(self, versions: Mapping[str, str]) -> list[str]:
        """Remove all pages but these, and say which of these are missing or outdated."""
        query = sa.select(pages.c.path, pages.c.version).where(self._our_pages, pages.c.path != _WHOLE)
        with self._engine.connect() as connection:
            stored = {row.path: row.version for row in connection.execute(query)}
        for batch in batches(stored.keys() - versions.keys(), _PAGES_A_REMOVAL):
            self._write({path: [] for path in batch}, versions)
        return [path for path, version in versions.items() if stored.get(path) != _stamped(version)]

    def save(self, texts: Iterable[tuple[str, str]], versions: Mapping[str, str], root: str) -> None:
        """Store the text of each path. `root` is the address that links add the paths to."""
        batch: dict[str, list[Section]] = {}
        for path, text in texts:
            batch[path] = sections_of(path, text, root)
            if sum(map(len, batch.values())) + len(batch) >= _SECTIONS_A_WRITE:
                self._write(batch, versions)
                batch = {}
        if batch:
            self._write(batch, versions)

    def count(self) -> int:
        """Of the pages that have any text."""
        query = sa.select(sa.func.count(sections.c.path.distinct())).where(self._our_sections)
        with self._engine.connect() as connection:
            return connection.execute(query).scalar_one()

    def _write(self, by_path: Mapping[str, Sequence[Section]], versions: Mapping[str, str]) -> None:
        """Replace these pages. One that has no version is removed."""
        ours = {"history_id": self._history.id}
        page_rows = [ours | {"path": path, "version": _stamped(versions[path])} for path in by_path if path in versions]
        new = [(section, section_terms(section)) for section in chain.from_iterable(by_path.values())]
        with self._engine.begin() as connection:
            lock_history(connection, self._history)
            connection.execute(pages.delete().where(self._our_pages, pages.c.path.in_([_WHOLE, *by_path])))
            if page_rows:
                connection.execute(pages.insert(), page_rows)
            replaced = self._replace_sections(connection, list(by_path), new)
        if replaced:
            empty_log(self._engine)

    def _replace_sections(
        self, connection: sa.Connection, paths: list[str], new: Sequence[tuple[Section, set[str]]]
    ) -> bool:
        """Whether there were any before."""
        last = connection.scalar(sa.select(sa.func.max(sections.c.number)).where(self._our_sections)) or 0
        delete = sections.delete().where(self._our_sections, sections.c.path.in_(paths))
        old = connection.execute(delete.returning(sections.c.number, sections.c.terms))
        before = {row.number: set(row.terms.split()) for row in old}
        # An edited page takes its old numbers, so that few postings change.
        numbered = list(zip(chain(sorted(before), count(last + 1)), new, strict=False))
        rows = [
            {"number": number, "path": section.path, "section": section.model_dump_json(), "terms": " ".join(terms)}
            for number, (section, terms) in numbered
        ]
        if rows:
            connection.execute(sections.insert().values(history_id=self._history.id), rows)
        StoredSections(connection, self._history).change(before, {number: terms for number, (_, terms) in numbered})
        return bool(before)


def _stamped(version: str) -> str:
    """A release that cuts text into other terms reads every page again."""
    return f"{ENTRY_VERSION} {version}"
