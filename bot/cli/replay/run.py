"""The loop of a replay: read every issue, diagnose each, and write the outputs that were asked for."""

import json
import math
import os
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import click

from bot.cli.console import ShowProgress, plain_console, progress_bar
from bot.cli.inputs.export import Problem
from bot.cli.options import UsageError
from bot.cli.pages.wording import Words
from bot.cli.replay.archive import Archive
from bot.cli.replay.source import Source
from bot.cli.replay.summary import print_summary
from bot.cli.replay.tally import Replayed, Tally
from bot.cli.terminal import shown
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.model import Language
from bot.rules.catalog import Catalog


def replay(
    source: Source, catalog: Catalog, *, limit: int | None, language: Language | None, html: Path | None, as_json: bool
) -> Tally:
    # Sentences hold numbers and links, which two languages on one line would make unreadable.
    words = Words("replay", "zh" if language == "zh" else "en")
    archive, tally, report = Archive(source), Tally(), None
    with closing(source), ExitStack() as stack:
        if html:
            # Imported here so that a replay with no page loads nothing of it.
            from bot.cli.replay.html import HtmlReport

            _check_destination(html, source)
            report = stack.enter_context(closing(HtmlReport(html, source, archive, catalog, words)))
        # A bar would be drawn through the lines of JSON.
        with progress_bar(words.say("progress"), hide=as_json and sys.stdout.isatty()) as show_progress:
            _read(source, limit, archive, tally, show_progress)
            for issue, facts, related in archive:
                options = Options(language=language, repository=issue.thread.repository if issue.thread else "")
                replayed = Replayed(issue, diagnose(facts, catalog, options, related))
                tally.add(replayed)
                if report:
                    report.add(replayed)
                if as_json:
                    click.echo(json.dumps(replayed.public()))
                show_progress(f"{tally.total:,} / {len(archive):,}", tally.total / len(archive))
        _report_problems(source, tally)
        # Before the summary, whose reader may be a `head` that has gone.
        if report:
            report.write(tally)
    console = plain_console(stderr=as_json)
    print_summary(console, words, source, tally)
    if html:
        console.print(f"\n{words.say('written', path=shown(str(html)))}", soft_wrap=True)
    return tally


def _check_destination(html: Path, source: Source) -> None:
    """Before the run, which may be long."""
    if not (html.parent.is_dir() and os.access(html.parent, os.W_OK)):
        raise UsageError(f"{html}: its folder does not exist, or cannot be written to")
    if html.exists() and Path(source.argument).exists() and html.samefile(source.argument):
        raise UsageError(f"{html}: the report would overwrite the export")


def _read(source: Source, limit: int | None, archive: Archive, tally: Tally, show_progress: ShowProgress) -> None:
    """Archive the issues that the bot would look at, and note the rest in `tally`."""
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
        show_progress(f"0 / {len(archive):,}", max(source.fraction_read() or 0, len(archive) / (limit or math.inf)))


def _report_problems(source: Source, tally: Tally) -> None:
    if tally.problems and not tally.total and not tally.skipped:
        # What is no export at all breaks on every line, and the first says enough.
        raise UsageError(shown(f"no issue could be read from {source.name}: {tally.problems[0]}"))
    for problem in tally.problems:
        click.echo(shown(f"{source.name}: {problem}"), err=True)
