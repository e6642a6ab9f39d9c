"""The stored answers: what they keep of an issue, and what mutes a rule."""

from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from bot.server.feedback.store import AnsweredIssue, AnswerStore
from bot.server.storage.database import open_store
from bot.server.storage.schema import answers
from bot.triage.thread.feedback import Answer

REPOSITORY_ID = 7


@pytest.fixture
def store(sqlite_url):
    with open_store(sa.make_url(sqlite_url), create=True) as store:
        yield store


@pytest.fixture
def history(store):
    return store.open("acme/ocr", REPOSITORY_ID)


def answered(number, title="Fails", **verdicts):
    answer = Answer(
        comment_id=number,
        node_id=f"IC_{number}",
        rule="a-rule",
        created_at=datetime.now(UTC),
        withdrawn=False,
        verdicts=verdicts,
    )
    return AnsweredIssue(number, title, None, [answer])


def test_a_title_is_masked_before_it_is_stored(store, history):
    AnswerStore(store.engine).record(history, [answered(1, "Login fails with password=hunter22")], 1)
    with store.engine.connect() as connection:
        title = connection.scalar(sa.select(answers.c.issue_title))
    assert title.startswith("Login fails")
    assert "hunter22" not in title


@pytest.mark.parametrize(("wrong_issues", "muted"), [(2, set()), (3, {"a-rule"})])
def test_only_maintainers_words_decide_what_is_muted(store, history, wrong_issues, muted):
    stored = AnswerStore(store.engine)
    issues = [answered(number, maintainer="wrong") for number in range(wrong_issues)]
    issues += [answered(10, reporter="helped"), answered(11, reporter="not_helped")]
    stored.record(history, issues, 1)
    thumbs = {f"IC_{number}": {"stranger": "helped", "other": "helped"} for number in range(wrong_issues)}
    stored.record_reactions(history, list(thumbs), thumbs)
    assert stored.muted_rules(REPOSITORY_ID) == muted
