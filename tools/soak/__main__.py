"""`make soak`: the long fault run."""

import shutil
import tempfile
import time
from contextlib import nullcontext

import click

from tests.support.postgres import MISSING, Postgres, find_binaries
from tests.support.standin.description import GRAPHQL_SCHEMA
from tools.soak.run import run


@click.command()
@click.option("--issues", default=1000, show_default=True, type=click.IntRange(10))
@click.option("--kills", default=50, show_default=True, type=click.IntRange(2))
@click.option("--seed", default=1, show_default=True)
@click.option("--sqlite", is_flag=True, help="One process on SQLite, in place of two on PostgreSQL.")
def main(issues, kills, seed, sqlite):
    """Check that every occasion gets one answer, and that labels, index and feedback are right, whatever fails."""
    binaries = find_binaries()
    if not sqlite and binaries is None:
        raise click.ClickException(f"{MISSING}. --sqlite runs without it.")
    if not GRAPHQL_SCHEMA.exists():
        raise click.ClickException("The stand-in needs GitHub's GraphQL schema, which `make soak` installs with npm.")
    folder = tempfile.mkdtemp(prefix="paddle-triage-soak-")
    click.echo(f"{issues} issues, {kills} kills, seed {seed}. The servers log to {folder}.")
    began = time.monotonic()
    with nullcontext() if sqlite else Postgres(binaries) as postgres:
        faults, tally = run(folder, postgres, issues=issues, kills=kills, seed=seed, seconds=900, weigh=True)
    for name, count in sorted(tally.items(), key=lambda item: item[0].lower()):
        click.echo(f"{count:8}  {name}")
    click.echo(f"{time.monotonic() - began:8.0f}  seconds")
    if faults:
        raise click.ClickException("\n".join([f"{len(faults)} faults:", *faults]))
    shutil.rmtree(folder)
    click.echo("Every occasion has exactly one answer, and the labels, the index and the feedback are right.")


main()
