"""`paddle-triage check`: tests a deployment's settings before the first issue."""

from pathlib import Path

import click

from bot.cli.options import responses_option


@click.command("check")
@click.argument("repositories", metavar="[OWNER/REPO]...", nargs=-1)
@responses_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line: name, status, detail and fix.")
def command(repositories: tuple[str, ...], responses: Path | None, as_json: bool) -> None:
    """Test the settings that `serve` would run with.

    Covers the rules, the database, the credentials, their permissions and events, and each repository's mode.
    With no OWNER/REPO it takes the repositories that the bot would serve. It changes nothing anywhere.
    If a model is set, it is given a few built-in cases, a request each.

    Exits with 1 if a check fails; warnings leave it at 0.
    """
    from bot.cli.check.run import run_checks

    failed = run_checks(repositories, responses, as_json=as_json)
    raise SystemExit(1 if failed else 0)
