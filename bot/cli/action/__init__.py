"""`paddle-triage action`: handle the one event of a GitHub Actions run, with no server."""

import logging
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click

from bot.cli.action.log import say
from bot.cli.options import UsageError, catalog_or_exit
from bot.cli.patience import Retrying
from bot.github.errors import GitHubError, Permanent
from bot.github.settings import Settings, SettingsError, load_settings
from bot.triage.events import Event, Ignored, PayloadError, read_event
from bot.triage.update import Triage

_LARGEST_PAYLOAD = 25 << 20  # GitHub sends none larger.
_PATIENCE = 300
_GONE = 410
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
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        settings = load_settings()
    except SettingsError as error:
        raise UsageError(str(error)) from None
    if index_folder and event_name in _INDEX_EVENTS:
        # Imported here, as below, so that a run without an index loads no database library.
        from bot.cli.action.index import build_index

        build_index(settings, index_folder)
        return
    event = _read(event_name, event_path)
    if isinstance(event, Ignored):
        say(f"Ignored: {event.reason}")
    else:
        _update(settings, event, index_folder)


def _read(name: str, path: Path) -> Event | Ignored:
    try:
        with path.open("rb") as file:
            payload = file.read(_LARGEST_PAYLOAD + 1)
        if len(payload) > _LARGEST_PAYLOAD:
            raise PayloadError(f"is over {_LARGEST_PAYLOAD >> 20} MB")
        # This run may have taken the place of a pending one, whose work is then ours whatever our own event was.
        return read_event(name, payload, any_change=True)
    except OSError as error:
        raise UsageError(f"GITHUB_EVENT_PATH: {path}: {error.strerror}") from None
    except PayloadError as error:
        raise UsageError(f"GITHUB_EVENT_PATH: {path}: {error}") from None


def _update(settings: Settings, event: Event, index_folder: Path | None) -> None:
    with ExitStack() as stack:
        triage = _start(stack, settings, event, index_folder)
        patience = Retrying(_PATIENCE, lambda wait: say(f"{event.issue}: {wait}", err=True))
        try:
            # With no record of the past, only an opening shows that the workflow was there before the issue.
            result = patience.run(partial(triage.update, event.issue, event.opened_at))
        except GitHubError as error:
            if isinstance(error, Permanent) and error.status == _GONE:
                say(f"{event.issue}: dropped: {error}")
                return
            say(f"Error: {event.issue}: {error}. {_advice(error)}", err=True)
            raise click.exceptions.Exit(1) from None
    say(f"{event.issue}: {result.summary}")
    for draft in result.drafts:
        for line in draft.splitlines():
            say(f"| {line}")


def _start(stack: ExitStack, settings: Settings, event: Event, index_folder: Path | None) -> Triage:
    new_triage = partial(Triage, settings, catalog_or_exit(settings.triage_responses), wait_for_screenshots=True)
    if index_folder is None:
        return stack.enter_context(closing(new_triage()))
    from bot.cli.action.index import RestoredIndex

    index = stack.enter_context(closing(RestoredIndex(index_folder)))
    triage = stack.enter_context(closing(new_triage(history=index.library, muted_rules=index.muted_rules)))
    index.load(triage.github, event.issue.repository)
    return triage


def _advice(error: GitHubError) -> str:
    if not isinstance(error, Permanent):
        return "Run the job again later, or comment /diagnose."
    return "Does the workflow grant `issues: write`?" if error.status == 403 else ""
