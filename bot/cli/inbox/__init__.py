"""`paddle-triage inbox`: what needs a maintainer, from the database or from an export."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import catalog_or_exit, responses_option

if TYPE_CHECKING:
    from bot.history.inbox.wording import InboxLanguage


@click.command("inbox")
@click.argument("argument", metavar="SOURCE")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="As it was when that day ended, UTC.")
@click.option("--html", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write a page here.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each item.")
@click.option("--lang", "language", type=click.Choice(["zh", "en"]), default="en", help="Default: en.")
@responses_option
def command(
    argument: str,
    as_of: datetime | None,
    html: Path | None,
    as_json: bool,
    language: "InboxLanguage",
    responses: Path | None,
) -> None:
    """Show rising problems, possible bugs, duplicates, who waits on whom, and what nothing answers yet.

    SOURCE is an OWNER/REPO that is indexed in DATABASE_URL, or an export as `replay` takes it. No network is used.

    Exit status: 0; 1 if a part of SOURCE could not be read; 2 if none could.
    """
    from bot.cli.inbox.output import show_inbox
    from bot.cli.inbox.source import read_source

    inbox = read_source(argument, catalog_or_exit(responses), as_of and as_of.date(), html)
    show_inbox(inbox, language, html=html, as_json=as_json)
    sys.exit(1 if inbox.problems else 0)
