"""Reads the inbox of an indexed repository, or of an export, which is indexed in memory so that the two agree."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path

import sqlalchemy as sa

from bot.cli.index.export import storable_threads
from bot.cli.inputs.export import Problem
from bot.cli.options import UsageError, store_or_exit
from bot.cli.replay.source import Export, repository_named
from bot.history.inbox.items import Item
from bot.history.inbox.stored import read_inbox
from bot.history.index.batches import batches
from bot.history.index.store import HistoryStore
from bot.history.index.tables import metadata
from bot.history.index.thread_store import BATCH, StoredThread, ThreadStore
from bot.rules.catalog import Catalog


@dataclass(frozen=True)
class Inbox:
    """`argument` is what `rules new` would take; `name` is fit for a heading."""

    argument: str
    name: str
    day: date
    # By repository, since an export may mix several.
    items: dict[str, list[Item]]
    problems: list[Problem]


def read_source(argument: str, catalog: Catalog, day: date | None, html: Path | None) -> Inbox:
    """`html` is where the page will go, which must not be the source itself."""
    as_of = datetime.combine(day, time.max, UTC) if day else None
    day = day or datetime.now(UTC).date()
    if name := repository_named(argument):
        with store_or_exit(create=False) as store:
            _refuse_to_overwrite(html, store.engine.url.database or "")
            history = store.named(name)
            if history is None or not history.was_indexed:
                raise UsageError(f"{name} is not indexed. Run `paddle-triage index {name}`.")
            return Inbox(name, history.name, day, {history.name: read_inbox(store, history, catalog, as_of)}, [])
    _refuse_to_overwrite(html, argument)
    export = Export(argument)
    store, problems = index_in_memory(export)
    items = {history.name: read_inbox(store, history, catalog, as_of) for history in store.all()}
    return Inbox("EXPORT" if argument == "-" else argument, export.name, day, items, problems)


def index_in_memory(export: Export) -> tuple[HistoryStore, list[Problem]]:
    problems: list[Problem] = []
    by_repository = defaultdict(list)
    for thread in storable_threads(export, problems):
        by_repository[thread.repository].append(StoredThread(thread=thread))
    store = HistoryStore(sa.create_engine("sqlite://", poolclass=sa.StaticPool))
    metadata.create_all(store.engine)
    for name, threads in by_repository.items():
        thread_store = ThreadStore(store.engine, store.open(name))
        for batch in batches(threads, BATCH):
            thread_store.save(batch)
    return store, problems


def _refuse_to_overwrite(html: Path | None, source: str) -> None:
    if html and html.exists() and Path(source).exists() and html.samefile(source):
        raise UsageError(f"{html}: the page would overwrite what it is made from")
