"""The loop of a replay: read every issue, diagnose each, and write the outputs that were asked for."""

import json
import math
import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.console import ShowProgress, plain_console, progress_bar
from bot.cli.inputs.export import Problem
from bot.cli.options import UsageError
from bot.cli.pages.wording import Words
from bot.cli.replay.archive import Archive
from bot.cli.replay.preview import Preview
from bot.cli.replay.source import Source
from bot.cli.replay.spool import Spool
from bot.cli.replay.summary import print_summary
from bot.cli.replay.tally import Replayed, Tally
from bot.cli.terminal import shown

if TYPE_CHECKING:
    from bot.cli.replay.reviewed import ReviewedReplay


def replay(
    source: Source,
    preview: Preview,
    reviewed: "ReviewedReplay | None",
    *,
    limit: int | None,
    html: Path | None,
    as_json: bool,
) -> Tally:
    # Sentences hold numbers and links, which two languages on one line would make unreadable.
    words = Words("replay", "zh" if preview.language == "zh" else "en")
    if html:
        _check_destination(html, source)
    archive, on_page = Archive(source), Spool[Replayed]()
    # A bar would be drawn through the lines of JSON.
    bar = progress_bar(words.say("progress"), hide=as_json and sys.stdout.isatty())
    with closing(source), closing(archive), closing(on_page), bar as show_progress:
        skipped, problems = _read(source, limit, archive, show_progress)
        tally, total = Tally(skipped, problems), len(archive)
        unreviewed = (Replayed(issue, preview.diagnose(issue, report, related)) for issue, report, related in archive)
        for each in reviewed.replay(archive) if reviewed else unreviewed:
            tally.add(each)
            if html:
                on_page.put(each)
            if as_json:
                click.echo(json.dumps(each.public()))
            show_progress(f"{tally.total:,} / {total:,}", tally.total / total)
        # Before the summary, whose reader may be a `head` that has gone.
        if html:
            # Imported here so that a replay with no page loads nothing of it.
            from bot.cli.replay.html import write_report

            show_progress(shown(html.name), None)
            write_report(html, words, source, tally, on_page, archive, preview.catalog)
    for problem in problems:
        click.echo(shown(f"{source.name}: {problem}"), err=True)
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


def _read(
    source: Source, limit: int | None, archive: Archive, show_progress: ShowProgress
) -> tuple[Counter[str], list[Problem]]:
    """Archive the issues that the bot would look at. Returns the counts of the others, and what could not be read."""
    skipped: Counter[str] = Counter()
    problems = []
    for item in source:
        if isinstance(item, Problem):
            problems.append(item)
        elif item.pull_request:
            skipped["pull_requests"] += 1
        elif item.by_bot:
            skipped["bot_issues"] += 1
        else:
            archive.add(item)
        if len(archive) == limit:
            break
        show_progress(f"0 / {len(archive):,}", max(source.fraction_read() or 0, len(archive) / (limit or math.inf)))
    if problems and not archive and not skipped:
        # What is no export at all breaks on every line, and the first says enough.
        raise UsageError(shown(f"no issue could be read from {source.name}: {problems[0]}"))
    return skipped, problems
