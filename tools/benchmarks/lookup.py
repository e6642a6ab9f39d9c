"""`diagnose --repo` at 20,000 and at 200,000 threads, over plain `diagnose`, in CPU time.

Usage: python -m tools.benchmarks.lookup [EXPORT...]
"""

import json
import random
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.replay.source import open_source
from bot.history.entries import ENTRY_VERSION, entry_of
from bot.history.index.batches import batches
from bot.history.index.postings import StoredPostings
from bot.history.index.search import index_terms
from bot.history.index.tables import threads
from bot.server.storage import database
from tools.benchmarks.commands import cpu_seconds, exports
from tools.benchmarks.measure import show

SIZES = (20_000, 200_000)
REPORTS, ROUNDS = 5, 3


def varied(entry, number, chance):
    """The entry as another thread, with a fifth of its terms changed. Some changed terms recur, and most are rare."""

    def vary(terms):
        return tuple(f"{term}{int(chance.paretovariate(0.5))}" if chance.random() < 0.2 else term for term in terms)

    terms = {name: vary(getattr(entry.problem, name)) for name in ("title_terms", "prose_terms", "log_terms")}
    return entry.model_copy(update={"number": number, "problem": entry.problem.model_copy(update=terms)})


def fill(url, numbers, originals):
    """Stores entries without reading any text, which would take minutes."""
    chance = random.Random(numbers.start)
    with database.open_store(database.parse_url(url), create=True) as store:
        history = store.open("acme/ocr")
        shared = {"history_id": history.id, "entry_version": ENTRY_VERSION}
        for batch in batches(zip(numbers, cycle(originals)), 8192):
            entries = [varied(entry, number, chance) for number, entry in batch]
            rows = [shared | {"number": entry.number, "entry": entry.model_dump_json()} for entry in entries]
            with store.engine.begin() as connection:
                connection.execute(threads.insert(), rows)
                StoredPostings(connection, history).change({}, {entry.number: index_terms(entry) for entry in entries})


def main(folder):
    issues = [issue.thread for export in exports(folder) for issue in open_source(str(export))]
    originals, reports = list(map(entry_of, issues)), []
    for issue in random.Random(1).sample(issues, REPORTS):
        reports.append(folder / f"report-{len(reports)}.json")
        reports[-1].write_text(json.dumps({"title": issue.title, "body": issue.body}))

    url, stored = f"sqlite:///{folder}/triage.sqlite", 0
    for size in SIZES:
        fill(url, range(stored + 1, size + 1), originals)
        stored, plain, searching = size, 0, 0
        for report in reports * ROUNDS:
            plain += cpu_seconds(["diagnose", report], url)
            searching += cpu_seconds(["diagnose", report, "--repo", "acme/ocr"], url)
        ratio = searching / plain
        show(f"diagnose --repo at {size:,} threads, over plain diagnose", ratio, "<= 2", ratio <= 2)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
