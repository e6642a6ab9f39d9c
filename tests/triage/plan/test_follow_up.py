"""An answer asks for the version, and the version points to a cause."""

import pytest

from bot.github.settings import load_settings
from bot.rules.catalog import load_catalog
from bot.triage.update import Triage
from tests.triage.reports import ALL_CHECKS, CONFIG, said

ERROR = "RuntimeError: holder_ should not be null. Tensor holds no memory."
RULE = f"""
summary = "A fault of one release"
evidence = "inferred"
sources = ["https://www.paddlepaddle.org.cn/"]
cause.en = "That release is at fault."
cause.zh = "该版本有问题。"
when = [{{ paddle = "==2.6.1" }}]
steps = [{{ en = "Upgrade.", zh = "请升级。" }}]
examples = {{ match = ["paddlepaddle==2.6.1\\n{ERROR}"], no_match = ["{ERROR}"] }}
"""
GENERAL = ("issue", "tensor-not-initialized")


@pytest.fixture
def triage(configure, tmp_path):
    (tmp_path / "tensor-not-initialized").mkdir()
    (tmp_path / "tensor-not-initialized/one-release.toml").write_text(RULE, encoding="utf-8")
    configure()
    bot = Triage(load_settings(), load_catalog(tmp_path))
    yield bot
    bot.close()


@pytest.fixture
def issue(repo, update, triage):
    repo.files[CONFIG] = ALL_CHECKS
    answered = repo.open_issue("Training fails", ERROR)
    update(answered, triage)
    assert said(answered) == [GENERAL]
    return answered


def test_a_reply_that_changes_the_cause_is_told_so_once(issue, update, triage):
    issue.comment("paddlepaddle==2.6.1")
    update(issue, triage)
    assert said(issue) == [GENERAL, ("follow-up", "one-release")]
    issue.answers[1].delete()
    update(issue, triage)
    assert len(issue.answers) == 1


def test_a_reply_that_changes_no_cause_is_no_news(issue, update, triage):
    issue.comment("paddlepaddle==3.0.0")
    update(issue, triage)
    assert said(issue) == [GENERAL]
    assert "3.0.0" in issue.answers[0].body


def test_an_edit_only_updates_the_answer(issue, update, triage):
    issue.comment("Let me look")
    issue.edit(body=f"paddlepaddle==2.6.1\n{ERROR}")
    update(issue, triage)
    assert said(issue) == [("issue", "one-release")]
