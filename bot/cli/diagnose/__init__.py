"""`paddle-triage diagnose`: what the bot would say about a report, with no network unless a model is asked."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import (
    catalog_or_exit,
    config_option,
    config_or_exit,
    language_option,
    repository_option,
    responses_option,
    review_option,
)

if TYPE_CHECKING:
    from bot.report.model import Language


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--explain", is_flag=True, help="Show the line behind each fact, and why each rule or thread matched.")
@repository_option("Also link to earlier threads in this repository's index, which `index` fills.")
@review_option
@config_option
@responses_option
def command(
    files: tuple[str, ...],
    language: "Language | None",
    as_json: bool,
    explain: bool,
    repository: str | None,
    review: bool,
    config_file: Path | None,
    responses: Path | None,
) -> None:
    """Print the reply and the labels for each FILE, and whether the bot would post it unasked.

    A FILE is a report or a log (also as .gz, .zip or a notebook), an issue or webhook payload as .json, or a
    screenshot; - is standard input. The workerlog.N files of one folder get one reply, to their root error.
    """
    from bot.cli.diagnose.run import diagnose_files
    from bot.cli.replay.preview import Preview
    from bot.triage.config import Config

    catalog = catalog_or_exit(responses)
    preview = Preview(catalog, config_or_exit(config_file, catalog) if config_file else Config(), language)
    all_usable = diagnose_files(files, preview, repository or "", as_json=as_json, explain=explain, review=review)
    sys.exit(0 if all_usable else 2)
