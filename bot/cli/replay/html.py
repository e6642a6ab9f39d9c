"""Writes a replay as one HTML file."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from bot.cli.pages.templating import page_templates, write_page
from bot.cli.pages.wording import Words
from bot.cli.replay.archive import Archive
from bot.cli.replay.evidence import cites_issue, comments_shown, excerpt, issue_name
from bot.cli.replay.markdown import reply_html
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import ACTIONS, CASES, NO_VERSION, Replayed, Tally
from bot.rules.catalog import Catalog


def write_report(
    path: Path,
    words: Words,
    source: Source,
    tally: Tally,
    replayed: Iterable[Replayed],
    archive: Archive,
    catalog: Catalog,
) -> None:
    template = page_templates(words).get_template("replay.html")
    page = template.generate(
        source=source,
        tally=tally,
        replayed=replayed,
        actions=ACTIONS,
        cases=CASES,
        no_version=NO_VERSION,
        cites_issue=partial(cites_issue, catalog=catalog),
        comments_shown=comments_shown,
        draft_command=draft_command,
        excerpt=excerpt,
        issue_name=issue_name,
        reply_html=reply_html,
        thread_of=archive.thread,
    )
    write_page(path, page)
