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

_ERRORS = 15


def write_stats_page(
    path: Path, connection: sa.Connection, history: IndexedRepository | None, language: Language
) -> None:
    """The page for one repository, or for all."""
    answers = figures.rated_answers(connection, history)
    errors = figures.open_errors(connection, history, _ERRORS)
    results = Counter(answer.result for answer in answers)
    issues = [answer.issue for answer in answers] + [issue for error in errors for issue in error.issues]
    template = page_templates(Words("stats", language)).get_template("stats.html")
    page = template.generate(
        repositories=[history.name] if history else sorted({issue.repository for issue in issues}),
        totals={result: results[result] for result in get_args(figures.Result)},
        rules=figures.rule_counts(connection, history),
        columns=COLUMNS,
        cells=cells,
        errors=errors,
        answers=answers,
    )
    write_page(path, page)
