"""A link to a thread or a fix that no longer holds leaves every comment of ours."""

import pytest

from bot.triage.markers import read_marker
from tests.triage.earlier import FixedIndex, found, solved_thread
from tests.triage.reports import EVALUATOR, FAMILY, KNOWN, NO_TEXT, RULE, SEEN_BEFORE, UNKNOWN, said

pytestmark = pytest.mark.slow


@pytest.fixture
def threads(repo):
    return {number: solved_thread(repo, number, f"Title {number}!") for number in (41, 412, 900)}


@pytest.fixture
def triage(start, threads):
    return start(history=FixedIndex(*map(found, threads)))


def traces(issue):
    """The threads of which a link, a title or a marker's entry is left."""
    bodies = "".join(comment.body for comment in issue.answers)
    in_markers = {thread.number for comment in issue.answers for thread in read_marker(comment.body).linked_threads}
    return in_markers | {number for number in (41, 412) if f"/{number})" in bodies or f"Title {number}!" in bodies}


DEEDS = {
    "nothing": lambda issue: None,
    "closed": lambda issue: issue.close(),
    "judged": lambda issue: issue.comment("That worked"),
    "called wrong": lambda issue: issue.comment("/diagnose wrong", "maintainer"),
    "switched off": lambda issue: issue.comment("/diagnose off"),
    "answered again": lambda issue: issue.comment("/diagnose both"),
    "rewritten": lambda issue: issue.answers[0].edit(f"{issue.answers[0].body}\n\nMy note", "maintainer"),
}


@pytest.mark.parametrize("report", [KNOWN, UNKNOWN], ids=["answer", "links alone"])
@pytest.mark.parametrize("deed", DEEDS)
def test_a_thread_that_is_gone_leaves_no_trace(repo, update, triage, threads, report, deed):
    issue = repo.open_issue(*report)
    update(issue, triage)
    DEEDS[deed](issue)
    update(issue, triage)
    for gone, left in ((41, {412}), (412, set())):
        threads[gone].delete()
        update(issue, triage)
        assert traces(issue) == left
    assert SEEN_BEFORE not in issue.labels
    if deed == "rewritten":
        assert "My note" in issue.answers[0].body
    else:
        assert said(issue)[0][1] == (RULE if report is KNOWN and deed != "called wrong" else "withdrawn")


def test_an_answer_that_loses_its_links_reads_as_if_it_never_had_any(repo, update, triage, threads):
    issue, later = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN)
    update(issue, triage)
    issue.close()
    for thread in threads.values():
        thread.delete()
    update(issue, triage)
    update(later, triage)
    assert (issue.answers[0].body, issue.labels) == (later.answers[0].body, [FAMILY])


def test_a_fix_that_no_longer_holds_is_not_linked(repo, update, triage, threads):
    issue = repo.open_issue(*NO_TEXT)
    update(issue, triage)
    issue.comment(EVALUATOR)
    update(issue, triage)
    threads[41].comments[0].hide()
    update(issue, triage)
    assert ["41#issuecomment" in comment.body for comment in issue.answers] == [False, False]
    assert ["412#issuecomment" in comment.body for comment in issue.answers] == [True, True]


def test_the_links_of_all_comments_are_checked_in_one_request(github, graphql, repo, update, triage, since):
    issue = repo.open_issue(*KNOWN)
    update(issue, triage)
    issue.comment("/diagnose both")
    github.graphql.operations.clear()
    triage.update(issue.ref, since)
    assert github.graphql.operations == ["ThreadsByNumber"]


def test_links_that_were_called_wrong_stay_so_when_their_threads_are_gone(repo, update, triage, threads):
    issue = repo.open_issue(*UNKNOWN)
    update(issue, triage)
    issue.comment("/diagnose wrong", "maintainer")
    update(issue, triage)
    for thread in threads.values():
        thread.delete()
    (answer,) = update(issue, triage).answers
    assert answer.verdicts == {"maintainer": "wrong"}


@pytest.mark.parametrize("deed", ["closed", "judged"])
def test_a_fix_that_has_since_been_saved_stays_linked(repo, update, triage, threads, deed):
    fix = threads[41].comment("Set `batch_size` to 1.", "maintainer")
    threads[41].comment("That worked", "mei")
    issue = repo.open_issue(*UNKNOWN)
    update(issue, triage)
    assert f"#issuecomment-{fix.id})" in issue.answers[0].body
    DEEDS[deed](issue)
    fix.edit(f"{fix.body}\n/diagnose save")
    assert update(issue, triage).writes == ()
