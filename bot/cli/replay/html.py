"""Writes a replay as one HTML file that needs nothing else and loads nothing."""

from functools import partial
from pathlib import Path
from typing import IO, get_args

from markupsafe import Markup

from bot.cli.pages import page_templates
from bot.cli.replay.archive import Archive
from bot.cli.replay.evidence import cites_issue, comments_shown, excerpt
from bot.cli.replay.markdown import reply_html
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import NO_VERSION, Replayed, Result, Tally, error_line
from bot.cli.words import Words
from bot.report.model import Language
from bot.rules.catalog import Catalog

TEMPLATES = Path(__file__).with_name("templates")
ISSUES_A_PAGE = 25
GROUPS_A_PAGE = 5
BARS_A_PAGE = 10


class HtmlReport:
    """The totals come first in the page and last in the run, so the issues wait in `spool`, a temporary file."""

    def __init__(self, source: Source, archive: Archive, catalog: Catalog, language: Language, spool: IO[str]) -> None:
        self._spool = spool
        self._added = 0
        # Sentences hold numbers and links, which two languages on one line would make unreadable.
        words = Words(TEMPLATES, "zh" if language == "zh" else "en")
        self._templates = page_templates(TEMPLATES, [TEMPLATES / "report.css"], [TEMPLATES / "report.js"])
        self._templates.filters.update(
            draft_command=draft_command, error_line=error_line, reply_html=reply_html, excerpt=excerpt
        )
        self._templates.globals.update(
            say=words.say,
            count=words.count,
            language=words.languages[0],
            source=source,
            thread_of=archive.thread,
            comments_shown=comments_shown,
            cites_issue=partial(cites_issue, catalog=catalog),
            names={result: words.say(result) for result in get_args(Result)},
            no_version=NO_VERSION,
            bars_a_page=BARS_A_PAGE,
            groups_a_page=GROUPS_A_PAGE,
            issues_a_page=ISSUES_A_PAGE,
        )

    def add(self, replayed: Replayed) -> None:
        template = self._templates.get_template("issue.html")
        self._spool.write(template.render(replayed=replayed, hidden=self._added >= ISSUES_A_PAGE) + "\n")
        self._added += 1

    def write(self, tally: Tally, path: Path) -> None:
        self._spool.seek(0)
        page = self._templates.get_template("report.html").generate(tally=tally, issue_lines=map(Markup, self._spool))
        with path.open("w", encoding="utf-8") as file:
            file.writelines(page)
