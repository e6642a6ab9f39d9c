"""`paddle-triage replay`: what the bot would have done with past issues. It never writes to GitHub."""

import json
import math
import os
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryFile

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.options import UsageError, catalog_or_exit, language_option, responses_option
from bot.cli.replay.archive import Archive
from bot.cli.replay.html import HtmlReport
from bot.cli.replay.source import Repository, Source, open_source
from bot.cli.replay.summary import plain_console, print_summary
from bot.cli.replay.tally import Replayed, Tally
from bot.cli.terminal import shown
from bot.diagnosis.diagnose import diagnose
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

    SOURCE is OWNER/REPO, or an export: a JSON array or JSON Lines, as `gh issue list --json` and the REST API
    give; `-` is standard input. The issues are each other's history. Nothing is written to GitHub.

    Exit status: 0; 1 if a part of SOURCE could not be read; 2 if none could.
    """
    source, catalog, tally = open_source(argument), catalog_or_exit(responses), Tally()
    if isinstance(source, Repository):
        limit = limit or REPOSITORY_LIMIT
    if html:
        _check_destination(html, source)
    with ExitStack() as stack:
        stack.callback(source.close)
        archive = stack.enter_context(closing(Archive(source)))
        report = None
        if html:
            spool = stack.enter_context(TemporaryFile("w+", encoding="utf-8"))
            report = HtmlReport(source, archive, catalog, language or "en", spool)
        # A bar would be drawn through the lines of JSON.
        progress = stack.enter_context(_progress_bar(hide=as_json and sys.stdout.isatty()))
        _read(source, limit, archive, tally, progress)
        for issue, facts, related in progress.track(archive, description="Replaying"):
            replayed = Replayed(issue, diagnose(facts, catalog, _options(issue, language), related))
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
                raise UsageError(f"{html}: {error.strerror}") from None
    console = plain_console(stderr=as_json)
    print_summary(console, source, tally)
    if html:
        console.print(f"\nReport: {shown(str(html))}", soft_wrap=True)
    sys.exit(1 if tally.problems else 0)


def _check_destination(html: Path, source: Source) -> None:
    """Before the run, which may be long."""
    if not (html.parent.is_dir() and os.access(html.parent, os.W_OK)):
        raise UsageError(f"{html}: its folder does not exist, or cannot be written to")
    if html.exists() and Path(source.argument).exists() and html.samefile(source.argument):
        raise UsageError(f"{html}: the report would overwrite the export")


def _progress_bar(hide: bool) -> Progress:
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    hidden = hide or not console.is_terminal
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)


def _read(source: Source, limit: int | None, archive: Archive, tally: Tally, progress: Progress) -> None:
    """Archive the issues that the bot would look at, and note the rest in `tally`."""
    task = progress.add_task("AttachmentText", total=None)
    for item in source:
        if isinstance(item, Problem):
            tally.problems.append(item)
        elif item.pull_request:
            tally.skipped["pull_requests"] += 1
        elif item.by_bot:
            tally.skipped["bot_issues"] += 1
        else:
            archive.add(item)
        if len(archive) == limit:
            break
        if done := max(source.fraction_read() or 0, len(archive) / (limit or math.inf)):
            progress.update(task, total=1, completed=done)
    progress.remove_task(task)


def _options(issue: PastIssue, language: Language | None) -> Options:
    return Options(language=language, repository=issue.thread.repository if issue.thread else "")


def _report_problems(source: Source, tally: Tally) -> None:
    if tally.problems and not tally.total and not tally.skipped:
        # What is no export at all breaks on every line, and the first says enough.
        raise UsageError(shown(f"no issue could be read from {source.name}: {tally.problems[0]}"))
    for problem in tally.problems:
        click.echo(shown(f"{source.name}: {problem}"), err=True)
