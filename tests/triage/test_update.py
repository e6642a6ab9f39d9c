"""GitHub fails, limits us or moves things, and each occasion still gets one answer."""

import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.github.errors import Permanent, RetryLater, Transient
from bot.github.settings import load_settings
from bot.triage.update import Triage
from tests.support.standin.state import Label, LabelEvent
from tests.triage.reports import CLIP, EVALUATOR, FAMILY, KNOWN, NO_TEXT, said

pytestmark = pytest.mark.slow

ANSWERED = [("issue", "evaluator-not-reset")], [FAMILY]


@pytest.mark.parametrize("kind", ["502", "drop"])
@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("path", ["/comments$", r"/\d+/labels$"])
def test_a_failed_write_is_never_doubled(github, repo, start, update, since, kind, after, path):
    issue = repo.open_issue(*KNOWN)
    github.fail(kind, method="POST", path=path, after=after)
    with pytest.raises(Transient):
        start().update(issue.ref, since)
    update(issue)
    assert (said(issue), issue.labels) == ANSWERED
    assert not any(write.method == "DELETE" for write in github.writes)


@pytest.mark.parametrize("seed", range(4))
def test_a_story_ends_the_same_whatever_fails(github, repo, start, since, seed):
    triage, issue = start(), repo.open_issue(*NO_TEXT)
    github.fail_randomly(0.25, seed, kinds=("502", "drop"))
    for text in ("", EVALUATOR, "/diagnose both", "/diagnose off"):
        if text:
            issue.comment(text)
        for _ in range(200):
            try:
                triage.update(issue.ref, since)
                break
            except Transient:
                continue
    assert [occasion for occasion, _ in said(issue)] == ["issue", "follow-up", "command", "command"]
    assert issue.labels == [FAMILY]


def test_of_two_processes_that_both_post_the_first_comment_survives(github, repo, start, since):
    issue, first, second = repo.open_issue(*KNOWN), start(), start()
    github.fail("slow", method="POST", path="/comments$", seconds=2)
    with ThreadPoolExecutor() as pool:
        frozen = pool.submit(first.update, issue.ref, since)
        github.wait_for(lambda: github.writes)
        second.update(issue.ref, since)
        survivor = issue.answers[0]
        frozen.result()
    assert issue.answers == [survivor]


def test_a_duplicate_left_by_a_killed_process_is_removed(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    first = issue.answers[0]
    issue.comment(first.body, first.author)
    update(issue)
    assert issue.answers == [first]


@pytest.mark.parametrize(
    ("kind", "seconds", "wait"), [("rate-limit", 900, 900), ("429", 30, 30), ("secondary-limit", None, 60)]
)
def test_a_rate_limit_stops_that_installation_alone(github, repo, start, since, kind, seconds, wait):
    triage, issue = start(), repo.open_issue(*KNOWN)
    github.fail(kind, path="/issues/", seconds=seconds)
    with pytest.raises(RetryLater) as refusal:
        triage.update(issue.ref, since)
    assert refusal.value.seconds == pytest.approx(wait, abs=5)
    github.requests.clear()
    with pytest.raises(RetryLater):
        triage.update(issue.ref, since)
    assert github.requests == []
    assert triage.update(github.repository("other/repo", 2).open_issue(*KNOWN).ref, since).writes


def test_a_refused_token_is_renewed_and_never_logged(github, repo, start, update, caplog):
    caplog.set_level(logging.DEBUG)
    triage = start()
    update(repo.open_issue(*KNOWN), triage)
    github.expire_tokens()
    issue = repo.open_issue(*KNOWN)
    update(issue, triage)
    assert (said(issue), issue.labels) == ANSWERED
    assert "ghs_" not in caplog.text


@pytest.mark.parametrize("midway", [False, True])
def test_a_renamed_repository_is_followed(github, repo, start, since, midway):
    issue = repo.open_issue(*KNOWN)
    ref = issue.ref
    github.on_call = lambda call: (not midway or call.path.endswith("/comments")) and repo.rename("new/name")
    start().update(ref, since)
    assert (said(issue), issue.labels) == ANSWERED


def test_what_can_never_succeed_says_why(github, repo, start, since):
    triage = start()
    deleted, moved, refused = (repo.open_issue(*KNOWN) for _ in range(3))
    reasons = {deleted.ref: "deleted", moved.ref: "moved to other/repo#1", refused.ref: "needs issues=write"}
    deleted.delete()
    moved.transfer(github.repository("other/repo"))
    github.permissions["issues"] = "read"
    for ref, reason in reasons.items():
        with pytest.raises(Permanent, match=reason):
            triage.update(ref, since)


def test_a_wrong_idea_of_our_login_leaves_no_comment(repo, start, since):
    issue = repo.open_issue(*KNOWN)
    with pytest.raises(Permanent, match="TRIAGE_LOGIN=triage-account"):
        start("token", TRIAGE_LOGIN="someone").update(issue.ref, since)
    assert issue.comments == []


def test_threads_share_one_bot_and_every_request_is_counted(github, repo, configure, catalog, since):
    configure()
    counted = []
    triage = Triage(load_settings(), catalog, on_request=lambda *request: counted.append(request))
    issues = [repo.open_issue(*KNOWN) for _ in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda issue: triage.update(issue.ref, since), issues))
    triage.close()
    assert all((said(issue), issue.labels) == ANSWERED for issue in issues)
    assert sorted(counted) == sorted((request.method, request.status) for request in github.requests)


def test_a_refused_installation_is_not_taken_for_a_missing_config_file(github, repo, start):
    github.fail("403", path="/access_tokens")
    with pytest.raises(Permanent, match="suspended"):
        start().is_live(repo.ref)


def test_a_missing_list_of_events_or_reactions_loses_no_answer(github, repo, start, update):
    github.fail("404", method="GET", path="/(events|reactions)$", times=None)
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert (said(issue), issue.labels) == ANSWERED
    issue.comment("/diagnose en").react("eyes", "passer-by")
    update(issue)
    start().update(issue.ref, None)
    assert [occasion for occasion, _ in said(issue)] == ["issue", "command"]


@pytest.mark.parametrize("seen_before_it_was_archived", [False, True])
def test_an_archived_label_is_left_off_and_stops_nothing(github, repo, start, since, seen_before_it_was_archived):
    triage = start()
    if seen_before_it_was_archived:
        triage.update(repo.open_issue("训练报错", CLIP).ref, since)
    repo.create_label(FAMILY).archived = True
    issue = repo.open_issue("训练报错", CLIP)
    command = issue.comment("/diagnose")
    triage.update(issue.ref, since)
    assert (len(issue.answers), issue.labels, len(command.reactions)) == (1, ["triage/known-bug"], 1)
    github.requests.clear()
    assert (triage.update(issue.ref, since).writes, github.writes) == ((), [])


def test_a_command_is_done_before_a_refusal_to_label_is_raised(github, repo, start):
    issue = repo.open_issue(*KNOWN)
    command = issue.comment("/diagnose")
    github.fail("403", method="POST", path=r"/\d+/labels$")
    with pytest.raises(Permanent, match="403"):
        start().update(issue.ref, None)
    assert (len(issue.answers), len(command.reactions)) == (1, 1)


def test_an_event_whose_label_has_no_name_is_skipped(repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.events.append(LabelEvent(1, "labeled", "maintainer", Label(2, None)))
    update(issue)
    assert (said(issue), issue.labels) == ANSWERED


@pytest.mark.parametrize(("author", "obeyed"), [("maintainer", True), ("stranger", False)])
def test_an_account_that_may_not_see_roles_says_so_and_goes_by_what_github_shows(
    github, repo, start, update, caplog, author, obeyed
):
    repo.roles[github.TOKEN_LOGIN] = "triage"
    issue = repo.open_issue(*KNOWN)
    issue.comment("/diagnose", author)
    update(issue, start("token"), since=None)
    assert len(issue.answers) == obeyed
    assert "needs the Write role" in caplog.text
