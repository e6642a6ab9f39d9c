"""The real server's memory on SQLite: whether it stays level under load, and whether a large index adds to it."""

import tempfile
from datetime import timedelta

import click

from tests.support.indexed import ADVICE, OLD
from tests.support.server import Server, wait_for
from tests.support.standin import StandIn
from tests.support.standin.description import GRAPHQL_SCHEMA
from tools.benchmarks.measure import show
from tools.soak.memory import CASES, MOST_GROWTH, PATIENCE, megabytes_after_load

ROUNDS = 4


def write_history(repository, count):
    """The labelled reports in turn, each with words of its own and three comments. A third are solved."""
    for number in range(count):
        case, age = CASES[number % len(CASES)], OLD + timedelta(minutes=count - number)
        word = "".join(chr(ord("g") + int(digit)) for digit in str(number))
        author = f"user{number}"
        issue = repository.open_issue(f"{case['title']} {word}", f"In {word}_net:\n\n{case['body']}", author, age)
        issue.comment("Which version of Paddle is this?", "maintainer", age)
        issue.comment(ADVICE, "helper", age)
        issue.comment("It still fails." if number % 3 else "That worked, thanks!", author, age)


def measure(threads):
    """The megabytes after each round of new issues, of a server that has first indexed so many threads itself."""
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        repository = github.repository("acme/ocr")
        github.record_deliveries = False
        write_history(repository, threads)
        github.record_deliveries = True
        with Server(folder, github.environment("app")) as server:
            wait_for(lambda: server.metric("triage_syncs_total", result="done"), PATIENCE)
            assert server.metric("triage_index_threads") == threads
            return [megabytes_after_load(server, github, repository) for _ in range(ROUNDS)]


def show_growth(figure, before, after):
    show(
        f"{figure} ({after:.0f} MB, {before:.0f} MB)",
        after / before,
        f"<= {MOST_GROWTH}",
        after <= MOST_GROWTH * before,
    )


@click.command()
@click.option("--threads", default=20_000, show_default=True, help="The size of the large index.")
def main(threads):
    if not GRAPHQL_SCHEMA.exists():
        raise click.ClickException("The stand-in needs GitHub's GraphQL schema, which .ci/run installs with npm.")
    empty, large = measure(0), measure(threads)
    rounds = f"{ROUNDS * len(CASES)} issues over {len(CASES)}"
    show_growth(f"Memory after {rounds}, empty index", empty[0], empty[-1])
    show_growth(f"Memory after {rounds}, large index", large[0], large[-1])
    show_growth(f"Memory with {threads:,} threads over none", max(empty), max(large))


if __name__ == "__main__":
    main()
