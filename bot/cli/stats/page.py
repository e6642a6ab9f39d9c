"""The stats as one HTML page."""

from collections import Counter
from pathlib import Path
from typing import get_args

import sqlalchemy as sa

from bot.cli.pages.templating import page_templates, write_page
from bot.cli.pages.wording import Words
from bot.cli.stats.table import COLUMNS, cells
from bot.history.index.store import IndexedRepository
from bot.report.model import Language
from bot.server.feedback import figures


def write_stats_page(
    path: Path, connection: sa.Connection, history: IndexedRepository | None, language: Language
) -> None:
    """The page for one repository, or for all."""
    answers = figures.rated_answers(connection, history)
    results = Counter(answer.result for answer in answers)
    template = page_templates(Words("stats", language)).get_template("stats.html")
    page = template.generate(
        repositories=[history.name] if history else sorted({answer.issue.repository for answer in answers}),
        totals={result: results[result] for result in get_args(figures.Result)},
        rules=figures.rule_counts(connection, history),
        columns=COLUMNS,
        cells=cells,
        answers=answers,
    )
    write_page(path, page)
