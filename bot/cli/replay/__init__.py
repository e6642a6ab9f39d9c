"""`paddle-triage replay`: what the bot would have done with past issues. It never writes to GitHub."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.options import Refusal, catalog_or_exit, language_option, responses_option
from bot.cli.replay.html import HtmlReport
from bot.cli.replay.source import Repository, Source, open_source
from bot.cli.replay.summary import plain_console, print_summary
from bot.cli.replay.tally import Tally, replay_issue
from bot.cli.terminal import counted, shown
from bot.diagnosis.model import Options
from bot.report.model import Language

# Five pages: well inside the 60 requests an hour that GitHub allows without a token.
REPOSITORY_LIMIT = 500


@click.command("replay")
@click.argument("argument", metavar="SOURCE")
@click.option("--html", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write a report here.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each issue.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop after N issues. Default: all of an export, the newest {REPOSITORY_LIMIT} of a repository.",
)
@language_option
@responses_option
def command(
    argument: str,
    html: Path | None,
    as_json: bool,
    limit: int | None,
    language: Language | None,
    responses: Path | None,
) -> None:
    """Show what the bot would have done with past issues.

    SOURCE is OWNER/REPO, or an export: a JSON array or JSON Lines, as `gh issue list --json number,title,body,url`
    and the REST API give; `-` is standard input. Nothing is written to GitHub.

    Exit status: 0; 1 if a part of SOURCE could not be read; 2 if none could.
    """
    source, catalog, tally = open_source(argument), catalog_or_exit(responses), Tally()
    options = Options(language=language)
    if isinstance(source, Repository):
        limit = limit or REPOSITORY_LIMIT
    with ExitStack() as stack:
        report = None
        if html:
            _check_destination(html, source)
            spool = stack.enter_context(TemporaryFile("w+", encoding="utf-8"))
            report = HtmlReport(source, catalog, spool)
        # A bar would be drawn through the lines of JSON.
        progress = stack.enter_context(_progress_bar(hide=as_json and sys.stdout.isatty()))
        for issue in _issues(source, limit, tally, progress):
            replayed = replay_issue(issue, catalog, options)
            tally.add(replayed)
            if report:
                report.add(replayed)
            if as_json:
                click.echo(json.dumps(replayed.public()))
        progress.stop()

        _report_problems(source, tally)
        # Before the summary, whose reader may be a `head` that has gone.
        if report and html:
            try:
                report.write(tally, html)
            except OSError as error:
                raise Refusal(f"{html}: {error.strerror}") from None
    console = plain_console(stderr=as_json)
    print_summary(console, source, tally)
    if html:
        console.print(f"\nReport: {shown(str(html))}", soft_wrap=True)
    sys.exit(1 if tally.problems else 0)


def _check_destination(html: Path, source: Source) -> None:
    """Before the run, which may be long."""
    if not (html.parent.is_dir() and os.access(html.parent, os.W_OK)):
        raise Refusal(f"{html}: its folder does not exist, or cannot be written to")
    if html.exists() and Path(source.argument).exists() and html.samefile(source.argument):
        raise Refusal(f"{html}: the report would overwrite the export")


def _progress_bar(hide: bool) -> Progress:
    console = Console(stderr=True)
    columns = TextColumn("Replaying"), BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    hidden = hide or not console.is_terminal
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)


def _issues(source: Source, limit: int | None, tally: Tally, progress: Progress) -> Iterator[PastIssue]:
    """The issues that the bot would look at. The rest is noted in `tally`."""
    task = progress.add_task("", total=None)
    for item in source:
        if isinstance(item, Problem):
            tally.problems.append(item)
        elif item.pull_request or item.by_bot:
            tally.skipped["pull request" if item.pull_request else "bot's issue"] += 1
        else:
            yield item
            if tally.total == limit:
                return
            done = max(source.fraction_read() or 0, tally.total / limit if limit else 0)
            progress.update(task, total=1 if done else None, completed=done, description=counted(tally.total, "issue"))


def _report_problems(source: Source, tally: Tally) -> None:
    if tally.problems and not tally.total and not tally.skipped:
        # What is no export at all breaks on every line, and the first says enough.
        raise Refusal(shown(f"no issue could be read from {source.name}: {tally.problems[0]}"))
    for problem in tally.problems:
        click.echo(shown(f"{source.name}: {problem}"), err=True)
