"""The stats as one HTML page."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import sqlalchemy as sa

from bot.cli.pages import page_templates
from bot.cli.replay.html import TEMPLATES as REPLAY_TEMPLATES
from bot.cli.words import Words
from bot.history.store import IndexedRepository
from bot.report.model import Language
from bot.server.feedback import figures

TEMPLATES = Path(__file__).with_name("templates")
_WEEKS = 26
_ERRORS = 15
_ANSWERS_A_PAGE = 25


def stats_page(connection: sa.Connection, history: IndexedRepository | None, language: Language) -> str:
    """The page for one repository, or for all."""
    words = Words(TEMPLATES, language)
    answers = figures.rated_answers(connection, history)
    errors = figures.open_errors(connection, history, _ERRORS)
    failures = defaultdict(list)
    for answer in answers:
        if answer.result in ("wrong", "not_helped"):
            failures[answer.rule].append(answer)
    issues = [answer.issue for answer in answers] + [issue for error in errors for issue in error.issues]
    repositories = [history.name] if history else sorted({issue.repository for issue in issues})
    styles = [REPLAY_TEMPLATES / "report.css", TEMPLATES / "stats.css"]
    template = page_templates(TEMPLATES, styles, [TEMPLATES / "stats.js"]).get_template("stats.html")
    return template.render(
        say=words.say,
        language=words.languages[0],
        repositories=repositories,
        results=get_args(figures.Result),
        totals=Counter(answer.result for answer in answers),
        weeks=figures.weeks(answers, datetime.now(UTC).date(), _WEEKS),
        rules=figures.rule_counts(connection, history),
        failures=failures,
        errors=errors,
        answers=answers,
        answers_a_page=_ANSWERS_A_PAGE,
    )
