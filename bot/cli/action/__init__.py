"""`paddle-triage action`: handle the one event of a GitHub Actions run, with no server."""

import logging
from pathlib import Path

import click

from bot.cli.options import UsageError

# Of the events that may write to a workflow's cache, those that are not about code.
_INDEX_EVENTS = ("schedule", "workflow_dispatch")


@click.command()
@click.option("--event-name", envvar="GITHUB_EVENT_NAME", show_envvar=True, required=True, help="The kind of event.")
@click.option(
    "--event-path",
    envvar="GITHUB_EVENT_PATH",
    show_envvar=True,
    required=True,
    type=click.Path(path_type=Path),
    help="The file that holds its payload.",
)
@click.option(
    "--index",
    "index_folder",
    envvar="TRIAGE_INDEX",
    show_envvar=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the index of earlier threads. A scheduled or manual run builds it, and other runs read it.",
)
def command(event_name: str, event_path: Path, index_folder: Path | None) -> None:
    """Handle the event of a GitHub Actions run."""
    from bot.cli.action.event import ActionSettings, handle_event
    from bot.github.settings import SettingsError, load_settings

    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        settings = load_settings(ActionSettings)
    except SettingsError as error:
        raise UsageError(str(error)) from None
    if index_folder and event_name in _INDEX_EVENTS:
        from bot.cli.action.index import build_index

        build_index(settings, index_folder)
    else:
        handle_event(settings, event_name, event_path, index_folder)
