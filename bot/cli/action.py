"""`paddle-triage action`: handle the one event of a GitHub Actions run, with no server and no database."""

import logging
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import click

from bot.cli.options import Refusal, catalog_or_exit
from bot.cli.terminal import printable
from bot.github.errors import GitHubError, Permanent, RetryLater
from bot.github.refs import IssueRef
from bot.github.settings import SettingsError, load_settings
from bot.triage.events import Event, Ignored, PayloadError, read_event
from bot.triage.update import Result, Triage

_LARGEST_PAYLOAD = 25 << 20  # GitHub sends none larger.
_PATIENCE = 300
_PAUSES = (1, 2, 4, 8, 16)
_GONE = 410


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
def command(event_name: str, event_path: Path) -> None:
    """Handle the event of a GitHub Actions run."""
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        settings = load_settings()
    except SettingsError as error:
        raise Refusal(str(error)) from None
    event = _read(event_name, event_path)
    if isinstance(event, Ignored):
        click.echo(f"Ignored: {event.reason}")
        return
    catalog = catalog_or_exit(settings.triage_responses)
    with closing(Triage(settings, catalog, wait_for_screenshots=True)) as triage:
        try:
            # With no database, only an opening shows that the workflow was there before the issue.
            summary = _update(triage, event.issue, event.opened_at).summary
        except GitHubError as fault:
            if not isinstance(fault, Permanent) or fault.status != _GONE:
                raise click.ClickException(_line(f"{event.issue}: {fault}{_advice(fault)}")) from None
            summary = f"dropped: {fault}"
    click.echo(_line(f"{event.issue}: {summary}"))


def _read(name: str, path: Path) -> Event | Ignored:
    try:
        with path.open("rb") as file:
            payload = file.read(_LARGEST_PAYLOAD + 1)
        if len(payload) > _LARGEST_PAYLOAD:
            raise PayloadError(f"is over {_LARGEST_PAYLOAD >> 20} MB")
        return read_event(name, payload)
    except OSError as error:
        raise Refusal(f"GITHUB_EVENT_PATH: {path}: {error.strerror}") from None
    except PayloadError as error:
        raise Refusal(f"GITHUB_EVENT_PATH: {path}: {error}") from None


def _update(triage: Triage, issue: IssueRef, since: datetime | None) -> Result:
    """There is no queue to come back through, so short waits are slept."""
    deadline, pauses = time.monotonic() + _PATIENCE, iter(_PAUSES)
    while True:
        try:
            return triage.update(issue, since)
        except Permanent:
            raise
        except GitHubError as fault:
            pause = fault.seconds if isinstance(fault, RetryLater) else next(pauses, None)
            if pause is None or time.monotonic() + pause > deadline:
                raise
            click.echo(_line(f"{issue}: waiting {pause:.0f} s: {fault}"), err=True)
            time.sleep(pause)


def _advice(fault: GitHubError) -> str:
    if isinstance(fault, Permanent):
        return ". Does the workflow grant `issues: write`?" if fault.status == 403 else ""
    return ". Run the job again later, or comment /diagnose."


def _line(text: str) -> str:
    """The runner obeys a line that starts with `::`, and `##[` anywhere in one."""
    return " ".join(printable(text).split()).replace("##[", "## [")
