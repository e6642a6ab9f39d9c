"""The stats as one HTML page, and the table of rules that it shares with the terminal."""

from collections import Counter
from pathlib import Path
from typing import get_args

import sqlalchemy as sa

from bot.cli.pages.templating import page_templates, write_page
from bot.cli.pages.wording import Words, percentages
from bot.history.store import IndexedRepository
from bot.report.model import Language
from bot.server.feedback import figures

COLUMNS = ("answers", "helped", "not_helped", "wrong", "rate")
_ERRORS = 15


def cells(rule: figures.RuleCounts) -> list[str]:
    """A rule's figures, in the order of COLUMNS."""
    counts = [f"{count:,}" for count in (rule.answers, rule.helped, rule.not_helped, rule.wrong)]
    verdicts = {"for": rule.helped, "against": rule.not_helped + rule.wrong}
    return [*counts, percentages(verdicts)["for"] if any(verdicts.values()) else "-"]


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
