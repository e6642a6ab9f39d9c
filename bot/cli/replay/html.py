"""Writes a replay as one HTML file that needs nothing else and loads nothing."""

import base64
import hashlib
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import IO

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.cli.replay.markdown import reply_html
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import NO_VERSION, RESULT_NAMES, Replayed, Tally, counted, error_line, shown
from bot.diagnosis.catalog import Catalog
from bot.patterns import pattern

TEMPLATES = Path(__file__).with_name("templates")
ISSUES_A_PAGE = 25
GROUPS_A_PAGE = 5
BARS_A_PAGE = 10
WEB_ADDRESS = pattern(r"https?://[!-~]+")
HAN = pattern(r"\p{Han}")


class HtmlReport:
    """The totals come first in the page and last in the run, so the issues wait in `spool`, a temporary file."""

    def __init__(self, source: Source, catalog: Catalog, spool: IO[str]) -> None:
        self._spool = spool
        self._added = 0
        self._templates = Environment(
            loader=FileSystemLoader(TEMPLATES),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters.update(
            draft_command=draft_command, shown=shown, counted=counted, error_line=error_line, reply_html=reply_html
        )
        self._templates.tests.update(web_address=lambda url: WEB_ADDRESS.fullmatch(url or ""), chinese=HAN.search)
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
        style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
        self._spool.seek(0)
        page = self._templates.get_template("report.html").generate(
            tally=tally,
            issue_lines=map(Markup, self._spool),
            style=Markup(style),
            script=Markup(script),
            policy=Markup(_policy(style, script)),
            today=date.today(),
            version=version("paddle-triage"),
        )
        with path.open("w", encoding="utf-8") as file:
            file.writelines(page)


def _policy(style: str, script: str) -> str:
    """Allows this style and this script, and nothing else: should escaping ever fail, no more could run or load."""

    def digest(text: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; style-src {digest(style)}; script-src {digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
