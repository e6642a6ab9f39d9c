"""Indexing 20,000 sections of docs, and a look-up among them, over a plain `diagnose`, in CPU time.

Usage: python -m tools.benchmarks.docs CHECKOUT EXPORT
"""

import json
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.cli.replay.source import open_source
from bot.history.docs.checkout import CheckoutDocs, read_checkout
from bot.history.docs.paths import DocsPaths
from bot.history.docs.store import DocsStore
from bot.history.index.stored import SearchIndex
from bot.report.reader import read_report
from bot.server.storage import database
from tools.benchmarks.commands import cpu_seconds
from tools.benchmarks.measure import show

SECTIONS, REPORTS = 20_000, 100


def timed(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def main(folder, checkout, export):
    """The checkout's pages are repeated under other folders until there are enough sections."""
    pages, _ = read_checkout(checkout, DocsPaths())
    sections = len(CheckoutDocs(checkout, "acme/ocr", DocsPaths()))
    copies = range(-(-SECTIONS // sections))
    texts = {f"copy{copy}/{path}": text for copy in copies for path, text in pages.items()}
    issues = list(islice(open_source(export), REPORTS))
    url, report = f"sqlite:///{folder}/triage.sqlite", folder / "report.json"
    report.write_text(json.dumps({"title": issues[0].title, "body": issues[0].body}))
    plain = median(cpu_seconds(["diagnose", report], url) for _ in range(3))

    with database.open_store(database.parse_url(url), create=True) as store:
        docs = DocsStore(store.engine, store.open("acme/ocr"))
        indexing = timed(docs.save, texts.items(), dict.fromkeys(texts, "1"), "https://github.com/acme/ocr/blob/HEAD")
        find = SearchIndex(store).find_sections
        reports = [(issue.title, read_report(issue.title, issue.body), issue.body) for issue in issues]
        slowest = max(timed(find, "acme/ocr", *report) for report in reports)
    print(f"Indexing {sections * len(copies):,} sections takes {indexing / plain:.0f} times a plain diagnose.")
    show("the slowest look-up of sections, over plain diagnose", slowest / plain, "<= 0.5", slowest / plain <= 0.5)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name), Path(sys.argv[1]), sys.argv[2])
