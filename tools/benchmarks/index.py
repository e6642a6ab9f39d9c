"""The real server with an index of 20,000 threads: what indexing asks of GitHub, and what the index costs to keep."""

import json
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import psutil

from tests.support.indexed import ADVICE, OLD
from tests.support.server import ROOT, Server, wait_for
from tests.support.standin import StandIn
from tests.support.standin.description import GRAPHQL_SCHEMA
from tests.triage.reports import KNOWN
from tools.benchmarks.measure import show

THREADS = 20_000
CASES = [json.loads(line) for line in (ROOT / "fixtures/cases/reports.jsonl").read_text(encoding="utf-8").splitlines()]
PATIENCE = 3600


def write_history(repository, count):
    """The labelled reports in turn, each with words of its own and three comments. A third are solved."""
    for number in range(count - 1):
        case, age = CASES[number % len(CASES)], OLD + timedelta(minutes=count - number)
        word = "".join(chr(ord("g") + int(digit)) for digit in str(number))
        author = f"user{number}"
        issue = repository.open_issue(f"{case['title']} {word}", f"In {word}_net:\n\n{case['body']}", author, age)
        issue.comment("Which version of Paddle is this?", "maintainer", age)
        issue.comment(ADVICE, "helper", age)
        issue.comment("It still fails." if number % 3 else "That worked, thanks!", author, age)
    repository.open_issue(*KNOWN, age=OLD)


def requests_for_an_issue(github, server, repository):
    """REST and GraphQL requests from a new issue until all that its answer sets off is done."""
    issue = repository.open_issue(*KNOWN, author=f"newcomer{len(repository.issues)}")
    before = len(github.requests) + len(github.graphql.requests)
    while deliveries := github.take_deliveries():
        server.send(*deliveries)
        server.settle()
    return len(github.requests) + len(github.graphql.requests) - before, issue


def working_memory(github, server, repository):
    """MB, once it has answered every labelled report. Reading them fills caches, with or without an index."""
    for case in CASES:
        repository.open_issue(case["title"], case["body"], f"newcomer{len(repository.issues)}")
    server.send(*github.take_deliveries())
    server.settle(PATIENCE)
    github.take_deliveries()
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def measure(count):
    """The server's MB once it has indexed so many threads and after a restart, and the requests of each stage."""
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        github.record_deliveries = False
        repository = github.repository("acme/ocr")
        write_history(repository, count)
        github.record_deliveries = True
        url = f"sqlite:///{folder}/triage.sqlite"
        settings = github.environment("app") | {"TRIAGE_CATCH_UP_SECONDS": 86400, "DATABASE_URL": url}
        figures = {}
        for stage in ("indexed", "restarted"):
            queries = len(github.graphql.requests)
            with Server(folder, settings) as server:
                wait_for(lambda: server.metric("triage_syncs_total", result="done"), PATIENCE)
                wait_for(lambda: server.metric("triage_index_threads") == len(repository.issues), PATIENCE)
                figures[f"{stage} queries"] = len(github.graphql.requests) - queries
                requests_for_an_issue(github, server, repository)
                figures["issue"], issue = requests_for_an_issue(github, server, repository)
                assert "redirect.github.com" in issue.answers[0].body
                figures[stage] = working_memory(github, server, repository)
                server.stop()
        figures["file"] = Path(folder, "triage.sqlite").stat().st_size / 1e6
        return figures


def bare_server():
    """The MB of a server that has no index, and the requests that an answered issue costs it."""
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        github.graphql.enabled = False
        repository = github.repository("acme/ocr")
        with Server(folder, github.environment("app") | {"TRIAGE_CATCH_UP_SECONDS": 86400}) as server:
            wait_for(lambda: server.metric("triage_syncs_total"))
            requests_for_an_issue(github, server, repository)
            count, _ = requests_for_an_issue(github, server, repository)
            return working_memory(github, server, repository), count


def main(count):
    if not GRAPHQL_SCHEMA.exists():
        sys.exit("GitHub's GraphQL schema is not installed: .ci/run installs it.")
    bare, bare_requests = bare_server()
    figures = measure(count)
    for stage, how in [("indexed", "once it has read"), ("restarted", "when it starts with")]:
        growth = figures[stage] - bare
        show(f"Index: the server's growth {how} {count:,} threads, MB", growth, "< 50", growth < 50)
    first, again = figures["indexed queries"], figures["restarted queries"]
    most = count // 50 + 5
    show("Index: GraphQL requests to read them", first, f"<= {most}", first <= most)
    show("Index: GraphQL requests after the restart, with 200 new issues", again, "<= 15", again <= 15)
    extra = figures["issue"] - bare_requests
    show(f"Index: requests for a new issue beyond those with no index ({bare_requests})", extra, "0", extra <= 0)
    print(f"The SQLite file has {figures['file']:.0f} MB.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else THREADS)
