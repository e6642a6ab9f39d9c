"""`paddle-triage rules`: list the rules, draft one from a report, and check a folder of them."""

import json
from pathlib import Path

import click

from bot.cli.options import catalog_or_exit, responses_option


@click.group("rules")
def command() -> None:
    """List, draft and check rules."""


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each family, with its causes.")
@click.option("--markdown", is_flag=True, help="Print a page of documentation.")
@responses_option
def list_rules(as_json: bool, markdown: bool, responses: Path | None) -> None:
    """List the families of errors and their causes."""
    from bot.cli.rules.listing import as_markdown, describe, print_rules

    if as_json and markdown:
        raise click.UsageError("--json and --markdown exclude each other")
    families = describe(catalog_or_exit(responses))
    if as_json:
        click.echo("\n".join(map(json.dumps, families)))
    elif markdown:
        click.echo(as_markdown(families).encode(), nl=False)
    else:
        print_rules(families)


@command.command("new")
@click.argument("file")
@click.option("--issue", "issue_name", metavar="NUMBER", help="FILE is an export or OWNER/REPO: take this issue.")
@click.option("--id", "name", metavar="ID", help="The rule's id. Default: the error's first words.")
@responses_option
def new_rule(file: str, issue_name: str | None, name: str | None, responses: Path | None) -> None:
    """Draft a rule from the report in FILE.

    The draft is a cause if the error's family is known, and otherwise a family. It is saved in the --responses
    folder, which is made if need be; with no such folder, it is printed.
    """
    from bot.cli.rules import new

    new.new_rule(file, issue_name, name, responses)


@command.command("check")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@responses_option
def check_rules(folder: Path | None, responses: Path | None) -> None:
    """Validate the rules, with those in DIR, and run every example in both languages.

    Exit status: 0 with no fault, 1 with any.
    """
    from bot.cli.rules import check

    check.check_rules(folder or responses)
