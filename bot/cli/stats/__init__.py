"""`paddle-triage stats`: how the bot's answers were received, from the database alone."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import repository_option

if TYPE_CHECKING:
    from bot.report.model import Language


@click.command("stats")
@repository_option("Only this repository.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each rule.")
@click.option("--html", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write a page here.")
@click.option("--lang", "language", type=click.Choice(["zh", "en", "both"]), default="en", help="Default: en.")
def command(repository: str | None, as_json: bool, html: Path | None, language: "Language") -> None:
    """Show how often each rule answered, helped, did not help, or was called wrong.

    It reads the server's database (DATABASE_URL), also while the server runs, and uses no network.
    `paddle-triage index OWNER/REPO` rebuilds the figures from GitHub.
    """
    from bot.cli.stats.run import show_stats

    show_stats(repository, as_json=as_json, html=html, language=language)
