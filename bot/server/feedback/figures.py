"""The figures that `stats` and /metrics show."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, Literal, TypeVar

import sqlalchemy as sa

from bot.history.index.store import IndexedRepository
from bot.history.index.tables import histories
from bot.server.feedback.store import RELATED, muted_rules_query
from bot.server.storage.schema import answers

Result = Literal["helped", "unrated", "mixed", "not_helped", "wrong"]
Query = TypeVar("Query", bound=sa.Select[*tuple[Any, ...]])
_SAVED = "saved:"


@dataclass(frozen=True, slots=True)
class RuleCounts:
    """A rule's answers, and how many people gave each verdict on them."""

    rule: str
    answers: int
    helped: int
    not_helped: int
    wrong: int
    # The repositories in which it no longer speaks unasked.
    muted_in: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class IssueLink:
    repository: str
    number: int
    title: str
    url: str | None


@dataclass(frozen=True, slots=True)
class RatedAnswer:
    """One answer, and the verdict that prevails on it."""

    issue: IssueLink
    rule: str
    day: date
    result: Result


def rule_counts(
    connection: sa.Connection, history: IndexedRepository | None = None, *, saved_apart: bool = True
) -> list[RuleCounts]:
    """A line for each rule that has answered in one repository, or in any. The worst comes first.

    A saved answer has a line too. A reply with a rule and such a link counts in both, and links alone in that one.
    """
    query: sa.Executable = _totals(history, answers.c.rule)
    if saved_apart:
        has_saved = answers.c.saved.is_not(None)
        rules = _totals(history, answers.c.rule).where(~has_saved | (answers.c.rule != RELATED))
        query = rules.union_all(_totals(history, answers.c.saved, _SAVED).where(has_saved))
    muted_in = defaultdict(list)
    muted = muted_rules_query().subquery()
    with_names = sa.select(muted.c.rule, histories.c.name, histories.c.enabled_rules).join(histories)
    for rule, name, enabled in connection.execute(_only(history, with_names).order_by(histories.c.name)):
        if rule not in enabled:
            muted_in[rule].append(name)
    lines = [
        RuleCounts(rule, count, helped, not_helped, wrong, tuple(muted_in[rule]))
        for rule, count, helped, not_helped, wrong in connection.execute(query)
    ]
    return sorted(lines, key=lambda line: (_standing(line), -line.wrong, -line.answers, line.rule))


def _totals(history: IndexedRepository | None, key: sa.Column[Any], prefix: str = "") -> sa.Select[*tuple[Any, ...]]:
    sums = (sa.func.sum(answers.c[verdict]) for verdict in ("helped", "not_helped", "wrong"))
    return _only(history, sa.select(prefix + key, sa.func.count(), *sums).join(histories).group_by(key))


def _standing(line: RuleCounts) -> float:
    """The share of verdicts that say it helped. One more on each side keeps a single verdict from deciding."""
    return (line.helped + 1) / (line.helped + line.not_helped + line.wrong + 2)


def rated_answers(connection: sa.Connection, history: IndexedRepository | None) -> list[RatedAnswer]:
    """Every answer, newest first."""
    query = sa.select(answers, histories.c.name).join(histories).order_by(answers.c.created_at.desc())
    return [_rated(row) for row in connection.execute(_only(history, query))]


def _rated(row: sa.Row[Any]) -> RatedAnswer:
    url = row.issue_url and f"{row.issue_url}#issuecomment-{row.comment_id}"
    issue = IssueLink(row.name, row.number, row.issue_title, url)
    rule = _SAVED + row.saved if row.saved and row.rule == RELATED else row.rule
    return RatedAnswer(issue, rule, datetime.fromtimestamp(row.created_at, UTC).date(), _result(row))


def _result(row: sa.Row[Any]) -> Result:
    if row.wrong:
        return "wrong"
    if row.helped == row.not_helped:
        return "mixed" if row.helped else "unrated"
    return "helped" if row.helped > row.not_helped else "not_helped"


def _only(history: IndexedRepository | None, query: Query) -> Query:
    return query if history is None else query.where(histories.c.id == history.id)
