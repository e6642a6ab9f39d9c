"""Test each part of a deployment, and print what is found."""

import json
import os
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from bot.cli.terminal import printable
from bot.github.settings import Settings, SettingsError, load_settings
from bot.rules.catalog import Catalog, RuleError, load_catalog
from bot.server.settings import ServiceSettings
from bot.server.storage.database import DEFAULT_DATABASE_URL, parse_url
from bot.server.storage.probes import probe_database
from bot.triage.probes import Probe, probe_github

_COLORS = {"ok": "green", "warn": "yellow", "fail": "red"}
_INDENT = " " * 6
# A problem with the settings starts with its variable's name.
_FIXES = {
    "GITHUB_WEBHOOK_SECRET": "Make one with `openssl rand -hex 32`, and give it to the webhook on GitHub too.",
    "GITHUB_TOKEN": "Make an App with `paddle-triage setup`, or set GITHUB_TOKEN for the bot's own account.",
    "GITHUB_APP_ID": "Copy the App ID from the App's settings page.",
    "GITHUB_PRIVATE_KEY": "Generate a private key on the App's settings page, and give the file's path or its text.",
}


def run_checks(repositories: Sequence[str], responses: Path | None, *, as_json: bool) -> int:
    """Print each finding, and return how many are failures."""
    failed = 0
    for probe in _probes(repositories, responses):
        failed += probe.status == "fail"
        if as_json:
            click.echo(json.dumps(probe._asdict()))
        else:
            _show(probe)
    if not as_json:
        click.echo(f"\n{failed} to fix." if failed else "\nReady to serve.")
    return failed


def _probes(repositories: Sequence[str], responses: Path | None) -> Iterator[Probe]:
    """Test each part whose own needs are met, so that one fault does not hide the next."""
    try:
        mode = load_settings(ServiceSettings).triage_mode
        yield Probe(name="settings", status="ok", detail=f"all that `serve` needs is set; TRIAGE_MODE is {mode}")
    except SettingsError as error:
        for problem in error.problems:
            fix = _FIXES.get(problem.split()[0], "Correct the variable, or unset it to get its default.")
            yield Probe(name="settings", status="fail", detail=problem, fix=fix)

    catalog: Catalog | None = None
    try:
        loaded = load_catalog(responses)
        loaded.verify()
        catalog = loaded
        causes = sum(map(len, catalog.causes.values()))
        yield Probe(name="rules", status="ok", detail=f"{len(catalog.families)} families, {causes} causes")
    except RuleError as error:
        fix = "Correct the file, and run `paddle-triage rules check` on its folder."
        yield Probe(name="rules", status="fail", detail=str(error), fix=fix)
        with suppress(RuleError):
            catalog = load_catalog()  # The built-in rules will do to test the config files.

    # A setting that is missing or malformed has been reported above.
    try:
        url = parse_url(os.environ.get("DATABASE_URL") or DEFAULT_DATABASE_URL)
    except ValueError:
        pass
    else:
        yield from probe_database(url)
    with suppress(SettingsError):
        yield from probe_github(load_settings(Settings), repositories, catalog)


def _show(probe: Probe) -> None:
    first, _, rest = printable(f"{probe.name}: {probe.detail}").partition("\n")
    click.echo(click.style(probe.status.ljust(len(_INDENT)), fg=_COLORS[probe.status], bold=True) + first)
    if rest:
        click.echo(textwrap.indent(rest, _INDENT))
    if probe.fix:
        click.echo(textwrap.indent(f"Fix: {printable(probe.fix)}", _INDENT))
