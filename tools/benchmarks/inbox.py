"""`inbox` at 20,000 and at 200,000 threads, all open, in CPU seconds with its start-up.

Usage: python -m tools.benchmarks.inbox [EXPORT...]
"""

import json
import random
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.replay.source import open_source
from bot.history.entries import ENTRY_VERSION, entry_of
from bot.history.inbox.facts import facts_of
from bot.history.index.batches import batches
from bot.history.index.postings import StoredPostings
from bot.history.index.search import index_terms
from bot.history.index.tables import threads
from bot.history.index.thread_store import StoredThread
from bot.report.reader import read_outline
from bot.server.storage import database
from tools.benchmarks.commands import cpu_seconds, exports
from tools.benchmarks.lookup import varied
from tools.benchmarks.measure import show

TARGETS = {20_000: 1, 200_000: 10}
ROUNDS = 3
FIVE_YEARS = 5 * 365 * 86400


def original(thread):
    report = read_outline(thread.title, thread.body)
    entry = entry_of(thread, report)
    return entry, facts_of(thread, report, entry), StoredThread(thread=thread).packed()


def row_of(entry, facts, source, size):
    """The threads are by as many people, and are spread over the last five years."""
    opened_at = time.time() - FIVE_YEARS * (1 - entry.number / size)
    facts = facts._replace(number=entry.number, author=f"user{entry.number}", opened_at=opened_at, is_open=True)
    facts = facts._replace(title_terms=" ".join(entry.problem.title_terms))
    texts = {"entry": entry.model_dump_json(), "facts": json.dumps(facts, ensure_ascii=False), "source": source}
    return texts | {"number": entry.number, "entry_version": ENTRY_VERSION}


def fill(url, size, originals):
    """Stores threads without reading their text again, which would take minutes."""
    chance = random.Random(size)
    with database.open_store(database.parse_url(url), create=True) as store:
        history = store.open("acme/ocr")
        for batch in batches(zip(range(1, size + 1), cycle(originals)), 8192):
            copies = [(varied(entry, number, chance), *rest) for number, (entry, *rest) in batch]
            with store.engine.begin() as connection:
                rows = [row_of(*copy, size) | {"history_id": history.id} for copy in copies]
                connection.execute(threads.insert(), rows)
                terms = {entry.number: index_terms(entry) for entry, *_ in copies}
                StoredPostings(connection, history).change({}, terms)


def main(folder):
    originals = [original(issue.thread) for export in exports(folder) for issue in open_source(str(export))]
    for size, target in TARGETS.items():
        url = f"sqlite:///{folder}/{size}.sqlite"
        fill(url, size, originals)
        for options in ([], ["--json"]):
            seconds = min(cpu_seconds(["inbox", "acme/ocr", *options], url) for _ in range(ROUNDS))
            show(f"{' '.join(['inbox', *options])} at {size:,} threads", seconds, f"< {target}", seconds < target)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
