"""`paddle-triage replay`: what the bot would have done with past issues. It never writes to GitHub."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import (
    UsageError,
    catalog_or_exit,
    config_option,
    config_or_exit,
    language_option,
    model_or_exit,
    responses_option,
    review_option,
)

if TYPE_CHECKING:
    from bot.report.model import Language

# Five pages: well inside the 60 requests an hour that GitHub allows without a token.
REPOSITORY_LIMIT = 500


@click.command("replay")
@click.argument("argument", metavar="SOURCE")
@click.option("--html", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write a report here.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each issue.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop after N issues. Default: all of an export, the newest {REPOSITORY_LIMIT} of a repository.",
)
@review_option
@click.option(
    "--docs",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="With --review: a checkout of the repository, whose docs may answer.",
)
@config_option
@language_option
@responses_option
def command(
    argument: str,
    html: Path | None,
    as_json: bool,
    limit: int | None,
    review: bool,
    docs: Path | None,
    config_file: Path | None,
    language: "Language | None",
    responses: Path | None,
) -> None:
    """Show what the bot would have done with past issues.

    SOURCE is OWNER/REPO, or an export: a JSON array or JSON Lines, as `gh issue list --json` and the REST API
    give; `-` is standard input. The issues are each other's history. Nothing is written to GitHub.
    OWNER/REPO is replayed with its own config and rules; --config takes the place of that config.

    Exit status: 0; 1 if a part of SOURCE could not be read; 2 if none could.
    """
    from bot.cli.replay.preview import Preview
    from bot.cli.replay.run import replay
    from bot.cli.replay.source import Export, open_source

    if docs and not review:
        raise UsageError("--docs needs --review: no section is linked unless a model has read it")
    source = open_source(argument)
    if not isinstance(source, Export):
        limit = limit or REPOSITORY_LIMIT
    catalog, config = source.settings(catalog_or_exit(responses), needs_config=config_file is None)
    if config_file:
        config = config_or_exit(config_file, catalog)
    preview, reviewed = Preview(catalog, config, language), None
    if review:
        from bot.cli.replay.reviewed import ReviewedReplay

        reviewed = ReviewedReplay(model_or_exit(config, private=source.is_private()), preview, docs)
    tally = replay(source, preview, reviewed, limit=limit, html=html, as_json=as_json)
    sys.exit(1 if tally.problems else 0)
