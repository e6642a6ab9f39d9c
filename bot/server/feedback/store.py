"""The stored answers and their verdicts."""

import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.diagnosis.escaping import mask
from bot.diagnosis.model import IN_DOCS
from bot.history.index.store import IndexedRepository, empty_log, lock_history
from bot.history.index.tables import histories
from bot.server.storage.schema import answers
from bot.triage.thread.feedback import Answer, Verdict

# What stands for the rule of an answer that only asks, or only links.
ASK, RELATED = "ask", "related"
NOT_RULES = ASK, RELATED, IN_DOCS

# A rule is muted once maintainers have called it wrong on this many issues. Anyone can give a 👍, so none undoes that.
WRONG_ISSUES_TO_MUTE = 3
# Reactions on an answer are polled at every sync while it is young, and then once a day.
_YOUNG_SECONDS = 14 * 24 * 3600
_OLD_POLL_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class AnsweredIssue:
    """An issue with all the answers that now stand on it, which may be none."""

    number: int
    title: str
    url: str | None
    answers: Sequence[Answer]


class AnswerStore:
    """Mirrors GitHub: an answer that is deleted there is deleted here, and a withdrawn one stays."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        # Built once, because every job runs it.
        self._muted = muted_rules_query().where(histories.c.github_id == sa.bindparam("repository_id"))

    def record(self, history: IndexedRepository, issues: Sequence[AnsweredIssue], read_at: float) -> None:
        """Store the answers of issues that were read at this time, unless a later reading is stored."""
        on_these = (answers.c.history_id == history.id) & answers.c.number.in_([issue.number for issue in issues])
        with self._engine.begin() as connection:
            lock_history(connection, history)
            present = {row.comment_id: row for row in connection.execute(sa.select(answers).where(on_these))}
            outranked = {row.number for row in present.values() if row.read_at > read_at}
            rows = [
                _row(history, issue, answer, present.get(answer.comment_id)) | {"read_at": read_at}
                for issue in issues
                if issue.number not in outranked
                for answer in issue.answers
            ]
            if present:
                connection.execute(answers.delete().where(on_these, answers.c.number.not_in(outranked)))
            if rows:
                connection.execute(answers.insert(), rows)

    def forget(self, history: IndexedRepository, numbers: Collection[int]) -> None:
        """Drop the answers of issues that are deleted or have moved."""
        on_these = (answers.c.history_id == history.id) & answers.c.number.in_(numbers)
        with self._engine.begin() as connection:
            deleted = connection.execute(answers.delete().where(on_these)).rowcount
        if deleted:
            empty_log(self._engine)

    def to_poll(self, history: IndexedRepository, min_seconds: float | None) -> list[str]:
        """The node ids of the answers whose reactions are due to be read. None for `min_seconds` takes them all."""
        query = sa.select(answers.c.node_id).where(answers.c.history_id == history.id, answers.c.node_id != "")
        if min_seconds is not None:
            now = time.time()
            interval = sa.case((answers.c.created_at > now - _YOUNG_SECONDS, min_seconds), else_=_OLD_POLL_SECONDS)
            query = query.where(answers.c.polled_at + interval <= now)
        with self._engine.connect() as connection:
            return list(connection.scalars(query.order_by(answers.c.polled_at)))

    def record_reactions(
        self, history: IndexedRepository, polled: Collection[str], verdicts: Mapping[str, Mapping[str, Verdict]]
    ) -> None:
        """Store verdicts by node id and login. A polled answer that could not be read keeps those that it had."""
        these = (answers.c.history_id == history.id) & answers.c.node_id.in_(polled)
        with self._engine.begin() as connection:
            lock_history(connection, history)
            connection.execute(answers.update().where(these).values(polled_at=time.time()))
            for row in connection.execute(sa.select(answers).where(these)).all():
                reacted = verdicts.get(row.node_id, row.reacted)
                if reacted != row.reacted:
                    update = answers.update().where(these, answers.c.comment_id == row.comment_id)
                    connection.execute(update.values(reacted=reacted, **_counts(row.written, reacted)))

    def linking_to(self, history: IndexedRepository, saved: Collection[int]) -> set[int]:
        """The issues on which an answer links to the saved answer of one of these threads."""
        names = [f"{history.name}#{number}".lower() for number in saved]
        these = (answers.c.history_id == history.id) & sa.func.lower(answers.c.saved).in_(names)
        with self._engine.connect() as connection:
            return set(connection.scalars(sa.select(answers.c.number).where(these)))

    def muted_rules(self, repository_id: int) -> frozenset[str]:
        """The rules that feedback has silenced in a repository, whatever its config says."""
        with self._engine.connect() as connection:
            return frozenset(row.rule for row in connection.execute(self._muted, {"repository_id": repository_id}))


def muted_rules_query() -> sa.Select[Any]:
    """Each muted `rule` with its `history_id`. Asks and links are no rules, and are never muted."""
    wrong_issues = sa.func.count(sa.distinct(sa.case((answers.c.wrong > 0, answers.c.number))))
    return (
        sa.select(answers.c.history_id, answers.c.rule)
        .join(histories)
        .where(answers.c.rule.not_in(NOT_RULES))
        .group_by(answers.c.history_id, answers.c.rule)
        .having(wrong_issues >= WRONG_ISSUES_TO_MUTE)
    )


def _row(history: IndexedRepository, issue: AnsweredIssue, answer: Answer, old: sa.Row[Any] | None) -> dict[str, Any]:
    reacted = old.reacted if old else {}
    return {
        "history_id": history.id,
        "number": issue.number,
        "comment_id": answer.comment_id,
        "node_id": answer.node_id,
        "rule": answer.rule,
        "saved": answer.saved,
        # PostgreSQL refuses a NUL in text.
        "issue_title": mask(issue.title).replace("\0", ""),
        "issue_url": issue.url,
        "created_at": answer.created_at.timestamp(),
        "withdrawn": answer.withdrawn,
        "written": dict(answer.verdicts),
        "reacted": reacted,
        "polled_at": old.polled_at if old else 0,
        **_counts(answer.verdicts, reacted),
    }


def _counts(written: Mapping[str, Verdict], reacted: Mapping[str, Verdict]) -> dict[str, int]:
    """Each person counts once, and their words outrank their reaction."""
    counts = Counter({**reacted, **written}.values())
    return {"helped": counts["helped"], "not_helped": counts["not_helped"], "wrong": counts["wrong"]}
