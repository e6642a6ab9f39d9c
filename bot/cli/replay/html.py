"""Writes a replay as one HTML file that needs nothing else and loads nothing."""

from pathlib import Path
from typing import IO

from markupsafe import Markup

from bot.cli.pages import page_templates
from bot.cli.replay.markdown import reply_html
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import NO_VERSION, RESULT_NAMES, Replayed, Tally, error_line
from bot.cli.terminal import counted
from bot.diagnosis.catalog import Catalog

TEMPLATES = Path(__file__).with_name("templates")
ISSUES_A_PAGE = 25
GROUPS_A_PAGE = 5
BARS_A_PAGE = 10


class HtmlReport:
    """The totals come first in the page and last in the run, so the issues wait in `spool`, a temporary file."""

    def __init__(self, source: Source, catalog: Catalog, spool: IO[str]) -> None:
        self._spool = spool
        self._added = 0
        self._templates = page_templates(TEMPLATES, [TEMPLATES / "report.css"], [TEMPLATES / "report.js"])
        self._templates.filters.update(
            draft_command=draft_command, counted=counted, error_line=error_line, reply_html=reply_html
        )
        self._templates.globals.update(
            source=source,
            catalog=catalog,
            names=RESULT_NAMES,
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
