"""Test each part of a deployment, and print what is found."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
from pydantic import ValidationError

from bot.cli.check.database import probe_database
from bot.cli.check.github import probe_github
from bot.cli.check.probe import Probe
from bot.cli.options import UsageError, database_url_or_exit
from bot.cli.terminal import printable
from bot.github.settings import Settings, SettingsError, load_settings
from bot.review.cases import built_in_cases
from bot.review.settings import ModelSettings, is_model_set
from bot.review.verdict import ask_model
from bot.rules.catalog import Catalog, RuleError, load_catalog
from bot.server.settings import ServiceSettings

_COLORS = {"ok": "green", "warn": "yellow", "fail": "red"}
_INDENT = " " * 6
# A problem with the settings starts with its variable's name.
_FIXES = {
    "GITHUB_WEBHOOK_SECRET": "Make one with `openssl rand -hex 32`, and give it to the webhook on GitHub too.",
    "GITHUB_TOKEN": "Make an App with `paddle-triage setup`, or set GITHUB_TOKEN for the bot's own account.",
    "TRIAGE_MODEL": "Name a model that the service at TRIAGE_MODEL_URL has.",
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
        yield Probe("settings", "ok", f"all that `serve` needs is set; TRIAGE_MODE is {mode}")
    except SettingsError as error:
        for problem in error.problems:
            fix = _FIXES.get(problem.split()[0], "Correct the variable, or unset it to get its default.")
            yield Probe("settings", "fail", problem, fix)

    catalog: Catalog | None = None
    try:
        loaded = load_catalog(responses)
        loaded.verify()
        catalog = loaded
        causes = sum(map(len, catalog.causes.values()))
        yield Probe("rules", "ok", f"{len(catalog.families)} families, {causes} causes")
    except RuleError as error:
        fix = "Correct the file, and run `paddle-triage rules check` on its folder."
        yield Probe("rules", "fail", str(error), fix)
        with suppress(RuleError):
            catalog = load_catalog()  # The built-in rules will do to test the config files.

    # A setting that is missing or malformed has been reported above.
    with suppress(UsageError):
        yield from probe_database(database_url_or_exit())
    with suppress(SettingsError):
        yield from probe_github(load_settings(Settings), repositories, catalog)
    if is_model_set():
        with suppress(ValidationError):
            yield _probe_model(ModelSettings())


def _probe_model(settings: ModelSettings) -> Probe:
    """A model is fit if it gets every built-in case right."""
    name, attempts, wrong = settings.triage_model, [], []
    for case, request, right in built_in_cases():
        attempt = ask_model(settings, request)
        attempts.append(attempt)
        if attempt.problem and attempt.result in ("timeout", "unreachable", "refused"):
            fix = "Check TRIAGE_MODEL_URL, TRIAGE_MODEL and TRIAGE_MODEL_KEY. TRIAGE_MODEL_BODY can turn thinking off."
            return Probe("model", "fail", f"{name}: {attempt.problem}", fix)
        if attempt.review != right:
            wrong.append(f"{case}: {attempt.problem or 'it chose wrongly'}")
    score = f"{len(attempts) - len(wrong)} of {len(attempts)} built-in cases right"
    if wrong:
        detail = "\n".join([f"{name} is not fit to review: {score}", *wrong])
        return Probe("model", "fail", detail, "Name a stronger model, or unset TRIAGE_MODEL_URL.")
    slowest = max(attempt.seconds for attempt in attempts)
    return Probe("model", "ok", f"{name} is fit to review: {score}, the slowest in {slowest:.1f} s")


def _show(probe: Probe) -> None:
    first, _, rest = printable(f"{probe.name}: {probe.detail}").partition("\n")
    click.echo(click.style(probe.status.ljust(len(_INDENT)), fg=_COLORS[probe.status], bold=True) + first)
    if rest:
        click.echo(textwrap.indent(rest, _INDENT))
    if probe.fix:
        click.echo(textwrap.indent(f"Fix: {printable(probe.fix)}", _INDENT))
