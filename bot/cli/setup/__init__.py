"""`paddle-triage setup`: registers a GitHub App, and saves the settings that `serve` needs."""

from pathlib import Path

import click

SETTINGS_FILE = "paddle-triage.env"
KEY_FILE = "paddle-triage.pem"


@click.command("setup")
@click.argument("url")
@click.option("--org", "organization", metavar="NAME", help="The organization that owns the repositories, if one does.")
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, writable=True, resolve_path=True, path_type=Path),
    default=".",
    help=f"Where to save {SETTINGS_FILE} and {KEY_FILE}. The default is the current folder.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port of its page on 127.0.0.1.")
@click.option("--browser/--no-browser", default=True, help="Open that page, or only print its address.")
def command(url: str, organization: str | None, folder: Path, port: int, browser: bool) -> None:
    """Create a GitHub App for the server that will be at URL.

    Opens a page that takes you to GitHub, where you name the App and install it. The App's settings and its private key
    are saved in two files that only you can read. They start the server in dry-run.
    """
    from bot.cli.setup.run import create_app

    create_app(url, organization, folder, port=port, launch=browser)
