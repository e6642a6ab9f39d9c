"""Which deliveries become a job, and which are refused."""

import json

import pytest

from bot.triage.events import Event, Ignored, PayloadError, read_event


def last_event(github):
    delivery = github.take_deliveries()[-1]
    return read_event(delivery.event, delivery.body)


@pytest.mark.parametrize(("body", "author"), [(None, None), ("cut \ud83d", "reporter")], ids=["nulls", "surrogate"])
def test_an_opening_gives_ids_and_its_time(github, repo, update, body, author):
    issue = repo.open_issue("Title", body, author)
    event = last_event(github)
    assert (event.issue, event.opened_at) == (issue.ref, issue.created_at)
    assert update(issue).writes == ()


def test_a_moved_issue_is_no_opening(github, repo):
    repo.open_issue("Title", "").transfer(github.repository("other/repo"))
    assert last_event(github).opened_at is None


@pytest.mark.parametrize(
    ("author", "text", "pull_request", "kind"),
    [
        ("reporter", "More", False, Event),
        ("someone", "Look:\n/diagnose", False, Event),
        ("someone", "Try `/diagnose`", False, Ignored),
        ("other[bot]", "/diagnose", False, Ignored),
        (None, "/diagnose", False, Ignored),
        ("reporter", "/diagnose", True, Ignored),
    ],
)
def test_comments(github, repo, author, text, pull_request, kind):
    repo.open_issue("Title", "", pull_request=pull_request).comment(text, author)
    assert isinstance(last_event(github), kind)


def test_a_plain_reply_on_a_labelled_issue_is_a_job_since_it_may_take_the_label_off(github, repo):
    issue = repo.open_issue("Title", "")
    issue.label("waiting for author")
    issue.comment("I can reproduce this", "maintainer")
    assert isinstance(last_event(github), Event)


def test_other_events_are_not_even_parsed():
    assert read_event("push", b"not JSON") == Ignored(reason="other event")
    assert read_event("issues", b'{"action": "invented"}') == Ignored(reason="other action")


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff\x00\xff", "not JSON"),
        (b"[]", "should be an object"),
        (b"{}", "action"),
        (b"[" * 100_000, "nested"),
    ],
    ids=range(5),
)
def test_a_bad_payload_names_its_cause(payload, cause):
    with pytest.raises(PayloadError, match=cause):
        read_event("issues", payload)


@pytest.mark.parametrize("name", ["../app", "a/..", "a/b/c", "a/b?c", "a/b\n"])
def test_a_repositorys_name_cannot_steer_a_request(github, repo, name):
    repo.open_issue("Title", "")
    payload = github.take_deliveries()[0].payload
    payload["repository"]["full_name"] = name
    with pytest.raises(PayloadError, match="full_name"):
        read_event("issues", json.dumps(payload))
