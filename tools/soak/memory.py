"""Weighs a server. Memory follows the variety of what a process has read, so each is given the same reports."""

import json
import time

import psutil

from tests.support.server import ROOT, wait_for

CASES = [json.loads(line) for line in (ROOT / "fixtures/cases/reports.jsonl").read_text(encoding="utf-8").splitlines()]
# Two runs of the same load differ by a few percent.
MOST_GROWTH = 1.1
PATIENCE = 3600


def megabytes_after_load(server, github, repository):
    """The server's resident memory, once it has answered every labelled report as a new issue."""
    github.take_deliveries()
    for case in CASES:
        repository.open_issue(case["title"], case["body"], f"newcomer{len(repository.issues)}")
    server.send(*github.take_deliveries())
    wait_for(lambda: time.sleep(0.5) or not server.metric("triage_queue_depth"), PATIENCE)
    return psutil.Process(server.process.pid).memory_info().rss / 1e6
