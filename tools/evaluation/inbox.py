"""List the inbox's rising groups and first duplicates on fixed dates, for judging blind.

Usage: python -m tools.evaluation.inbox CLONE REPOSITORY...

It prints a row for each distinct item: its section, its repository, and its issues with commas between.
"""

import json
import sys
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.inbox.source import index_in_memory
from bot.cli.replay.source import Export
from bot.history.inbox.stored import read_inbox
from bot.rules.catalog import load_catalog
from tools.evaluation.crawl import issues_of

YEARS = range(2017, 2026)
# A problem may rise for a few weeks only, while duplicates stay open for long.
DAYS = {"rising": list(product(range(1, 13), (1, 15))), "duplicates": [(1, 1), (7, 1)]}
FIRST = 10


def inbox_items(clone, repository):
    """(section, repository, numbers) for each item. One that shares two issues with an earlier one is the same."""
    with TemporaryDirectory() as folder:
        export = Path(folder, "issues.json")
        export.write_text(json.dumps(list(issues_of(clone, repository).values())))
        store, _ = index_in_memory(Export(str(export)))
    catalog, distinct = load_catalog(), {section: [] for section in DAYS}
    for history in store.all():
        for year, day in product(YEARS, DAYS["rising"]):
            items = read_inbox(store, history, catalog, datetime(year, *day, tzinfo=UTC))
            for section, known in distinct.items():
                shown = [item.issues for item in items if item.section == section and day in DAYS[section]]
                known += [issues for issues in shown[:FIRST] if all(len({*issues} & {*old}) < 2 for old in known)]
    return [(section, repository, tuple(issues)) for section, known in distinct.items() for issues in known]


if __name__ == "__main__":
    for name in sys.argv[2:]:
        for section, repository, numbers in inbox_items(sys.argv[1], name):
            print(section, repository, ",".join(map(str, numbers)), sep="\t")
