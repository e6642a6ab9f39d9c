"""`rules new`: find the report, and print or save its draft."""

import shlex
from pathlib import Path

import click

from bot.attachments.errors import InputError
from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.inputs.text import read_issue
from bot.cli.options import UsageError
from bot.cli.replay.source import open_source
from bot.cli.rules.draft import draft_rule
from bot.cli.terminal import printable
from bot.patterns import contains
from bot.rules.catalog import load_valid_rules

# An address that a person can open, and that needs no escaping in TOML.
ISSUE_PAGE = r"^https://[\w.-]+(?::\d+)?/[\w.-]+/[\w.-]+/issues/\d+$"


def new_rule(file: str, issue_name: str | None, name: str | None, responses: Path | None) -> None:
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
    return issue


def _find_issue(argument: str, name: str) -> PastIssue:
    problem = None
    for item in open_source(argument):
        if isinstance(item, Problem):
            problem = problem or item
        elif item.name == name:
            return item
    raise UsageError(printable(f"{argument}: issue {name} was not found" + (f" ({problem})" if problem else "")))
