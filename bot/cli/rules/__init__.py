"""`paddle-triage rules`: list the rules, draft one from a report, and check a folder of them."""

import json
import shlex
import sys
from pathlib import Path
from typing import NoReturn

import click

from bot.attachments.logs.errors import InputError
from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.inputs.text import read_issue
from bot.cli.options import UsageError, catalog_or_exit, responses_option
from bot.cli.replay.source import open_source
from bot.cli.rules.draft import draft_rule
from bot.cli.rules.listing import as_markdown, describe, print_rules
from bot.cli.terminal import counted, printable
from bot.diagnosis.examples import check_examples
from bot.patterns import contains
from bot.rules.catalog import BUILT_IN, Catalog, RuleError, RuleProblem, Trust, load_valid_rules
from bot.rules.files import LAYOUT, is_skipped
from bot.rules.untrusted import FOLDER as REPOSITORY_FOLDER

# An address that a person can open, and that needs no escaping in TOML.
ISSUE_PAGE = r"^https://[\w.-]+(?::\d+)?/[\w.-]+/[\w.-]+/issues/\d+$"


@click.group("rules")
def command() -> None:
    """List, draft and check rules."""


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each family, with its causes.")
@click.option("--markdown", is_flag=True, help="Print a page of documentation.")
@responses_option
def list_rules(as_json: bool, markdown: bool, responses: Path | None) -> None:
    """List the families of errors and their causes."""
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
    # Another draft may still have blanks.
    catalog, _ = load_valid_rules(responses)
    issue = _find_issue(file, issue_name.removeprefix("#")) if issue_name else _read_issue(file)
    url = issue.url if issue.url and contains(ISSUE_PAGE, issue.url) else None
    draft = draft_rule(issue.title, [issue.body, *issue.comments], url, name, catalog)
    if responses is None:
        click.echo(draft.text.encode(), nl=False)
        click.echo(f"\nDrafted {draft.description}. With --responses DIR it is saved as DIR/{draft.path}.", err=True)
        return
    path = responses / draft.path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as saved:
            saved.write(draft.text)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    click.echo(f"Drafted {draft.description}: {path}")
    click.echo(f"Fill in its blanks, then run: paddle-triage rules check {shlex.quote(str(responses))}")


def _read_issue(file: str) -> PastIssue:
    suffix, hint = Path(file).suffix.lower(), "\nTo take an issue from an export or a repository, add --issue NUMBER."
    if suffix in (".jsonl", ".ndjson"):
        raise UsageError(printable(f"{file}: this is an export, not one issue{hint}"))
    try:
        issue = read_issue(file)
    except InputError as error:
        raise UsageError(printable(f"{file}: {error}{hint if suffix in ('.json', '') else ''}")) from None
    if issue.picture is not None:
        raise UsageError(printable(f"{file}: an example must be text, not a picture"))
    return PastIssue(file, None, issue.title, issue.body, comments=issue.comments)


def _find_issue(argument: str, name: str) -> PastIssue:
    problem = None
    for item in open_source(argument):
        if isinstance(item, Problem):
            problem = problem or item
        elif item.name == name:
            return item
    raise UsageError(printable(f"{argument}: issue {name} was not found" + (f" ({problem})" if problem else "")))


@command.command("check")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@responses_option
def check_rules(folder: Path | None, responses: Path | None) -> None:
    """Validate the rules, with those in DIR, and run every example in both languages.

    Exit status: 0 with no fault, 1 with any.
    """
    catalog = _checked_catalog(folder or responses)
    # Ours too: a team's rule may capture them.
    if problems := check_examples(catalog):
        _fail(problems)
    examples = sum(len(rule.examples.match) + len(rule.examples.no_match) for _, rule, _ in catalog.rules())
    click.echo(f"No faults in {counted(len(catalog.paths), 'rule')} and {counted(examples, 'example')}.")


def _checked_catalog(folder: Path | None) -> Catalog:
    trust: Trust = "operator"
    if folder and folder.resolve() != BUILT_IN:
        _name_skipped_files(folder)
        if folder.resolve().match(REPOSITORY_FOLDER):
            trust = "repository"
    catalog, problems = load_valid_rules(folder, trust)
    try:
        catalog.verify()
    except RuleError as error:
        problems += error.problems
    if problems:
        _fail(problems, "; the examples run once the rules load")
    return catalog


def _name_skipped_files(folder: Path) -> None:
    for path in sorted(folder.rglob("*")):
        # A TOML file at the top is a fault, and named as one.
        is_stray = path.parent == folder and path.suffix == ".toml"
        if path.is_file() and is_skipped(path, folder) and not is_stray:
            click.echo(printable(f"{path}: skipped: {LAYOUT}"))


def _fail(problems: list[RuleProblem], note: str = "") -> NoReturn:
    for problem in sorted(problems, key=lambda problem: problem.file):
        click.echo(printable(str(problem)))
    click.echo(f"{counted(len(problems), 'fault')}{note}.")
    sys.exit(1)
