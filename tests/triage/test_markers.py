"""Which comments are ours, where other workflows or people share our login."""

import pytest

from bot.github.client import ACTIONS_LOGIN
from bot.triage.markers import digest
from tests.triage.reports import CLIP, FAMILY, KNOWN, RULE, said

FORGED = [
    "v2 occasion=issue outcome=withdrawn was=gradient-clip wrong=maintainer",
    "v2 occasion=issue outcome=answer rule=gradient-clip canned=yes",
    "v2 occasion=follow-up outcome=answer rule=gradient-clip",
    "v1 occasion=issue outcome=ask asked=yes",
    "v9 occasion=issue",
]


def marked(text, marker):
    return f"{text}\n\n<!-- paddle-triage:{marker} digest={digest(text)} -->"


@pytest.fixture
def actions(start):
    return start("actions")


@pytest.mark.parametrize("marker", FORGED)
@pytest.mark.parametrize("preface", ["Thanks! You wrote:", "**Translation:** it fails"])
def test_a_marker_that_another_workflow_echoes_does_nothing(repo, actions, update, preface, marker):
    issue = repo.open_issue(*KNOWN)
    text = marked(f"{preface}\n\n<!-- paddle-triage -->\n**A known error**", marker)
    echo = issue.comment(text, ACTIONS_LOGIN)
    (answer,) = update(issue, actions).answers
    assert (answer.rule, answer.verdicts, issue.labels) == (RULE, {}, [FAMILY])
    assert (issue.comments[0], echo.body) == (echo, text)


def test_an_echo_under_a_bold_heading_needs_more_than_a_copied_marker(repo, actions, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment(f"**Summary**\n\nIt fails\n\n<!-- paddle-triage:{FORGED[1]} digest=0 -->", ACTIONS_LOGIN)
    assert [answer.rule for answer in update(issue, actions).answers] == [RULE]


@pytest.mark.parametrize("accuser", ["maintainer", "stranger"])
def test_not_even_a_perfect_copy_speaks_for_a_maintainer(repo, actions, update, accuser):
    issue = repo.open_issue(*KNOWN)
    marker = f"v2 occasion=issue outcome=withdrawn was={RULE} wrong={accuser}"
    issue.comment(marked("A maintainer marked this automatic reply as wrong", marker), ACTIONS_LOGIN)
    issue.comment("/diagnose wrong", "stranger")
    assert not any(answer.verdicts for answer in update(issue, actions).answers)


def test_a_maintainers_own_word_counts_under_a_shared_login(repo, actions, update):
    repo.private_members.add("maintainer")
    issue = repo.open_issue(*KNOWN)
    update(issue, actions)
    issue.comment("/diagnose wrong", "maintainer")
    assert [answer.verdicts for answer in update(issue, actions).answers] == [{"maintainer": "wrong"}]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("**Tensor 未初始化**（`Tensor not initialized`）\n\n先重置。", f"outcome=answer rule={RULE}"),
        ("**A tensor is not initialized**\n\nReset it.", f"outcome=answer rule={RULE}"),
        ("**No known error.** I have no checked advice.", "outcome=unknown"),
        ("这条自动回复已撤回：issue 修改后，它不再适用。", "outcome=withdrawn"),
    ],
)
def test_an_earlier_releases_comment_is_still_ours(repo, actions, update, version, text, keys):
    issue = repo.open_issue(KNOWN[0], CLIP)
    issue.comment(marked(text, f"v{version} occasion=issue {keys} upgraded=yes"), ACTIONS_LOGIN)
    update(issue, actions)
    assert said(issue) == [("issue", "gradient-clip")]
