"""Writes a replay as one HTML file."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from bot.cli.pages.templating import page_templates, write_page
from bot.cli.pages.wording import Words
from bot.cli.replay.archive import Archive
from bot.cli.replay.evidence import cites_issue, comments_shown, excerpt, issue_name
from bot.cli.replay.markdown import reply_html
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import ACTIONS, CASES, NO_VERSION, Replayed, Tally, error_line
from bot.rules.catalog import Catalog


class HtmlReport:
    """The totals come first in the page and last in the run, so the rows wait in a temporary file."""

    def __init__(self, path: Path, source: Source, archive: Archive, catalog: Catalog, words: Words) -> None:
        self._path = path
        self._rows = TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115 (close() does)
        self._added = 0
        self._templates = page_templates(words)
        self._templates.globals.update(
            source=source,
            actions=ACTIONS,
            cases=CASES,
            no_version=NO_VERSION,
            cites_issue=partial(cites_issue, catalog=catalog),
            comments_shown=comments_shown,
            draft_command=draft_command,
            error_line=error_line,
            excerpt=excerpt,
            issue_name=issue_name,
            reply_html=reply_html,
            thread_of=archive.thread,
        )
        self._row = vars(self._templates.get_template("replay_issue.html").module)["row"]

    def add(self, replayed: Replayed) -> None:
        self._added += 1
        self._rows.write(self._row(replayed, self._added))

    def write(self, tally: Tally) -> None:
        self._rows.seek(0)
        rows = iter(partial(self._rows.read, 1 << 16), "")
        write_page(self._path, self._templates.get_template("replay.html").generate(tally=tally, rows=rows))

    def close(self) -> None:
        self._rows.close()
