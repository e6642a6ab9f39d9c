"""Reading a few threads whole, by number."""

from contextlib import closing
from datetime import timedelta

import pytest

from bot.github.client import GitHub
from bot.github.errors import Transient
from bot.github.graphql.threads import read_threads
from bot.github.settings import Settings
from bot.triage.past import past_thread
from tests.support.standin.discussions import Discussion

pytestmark = pytest.mark.usefixtures("graphql")


@pytest.fixture
def api(github):
    with closing(GitHub(Settings(github_api_url=github.url, github_token=github.TOKEN))) as client:
        yield client.root


def test_one_request_brings_the_threads_that_are_still_there(github, api):
    repo, secret = github.repository("acme/ocr"), github.repository("acme/secret")
    secret.private = True
    repo.open_issue("Here", "")
    Discussion(repo, "Asked", "")
    repo.open_issue("Deleted", "").delete()
    repo.open_issue("Moved", "").transfer(secret)
    repo.open_issue("A pull request", "", pull_request=True)
    found = read_threads(api, [*(("ACME/ocr", number) for number in range(1, 7)), ("acme/secret", 1), ("no/such", 1)])
    assert {key: (whole.thread.title, whole.thread.repository.is_public) for key, whole in found.items()} == {
        ("ACME/ocr", 1): ("Here", True),
        ("ACME/ocr", 2): ("Asked", True),
        ("acme/secret", 1): ("Moved", False),
    }
    assert len(github.graphql.requests) == 1


def test_a_thread_that_fails_to_load_is_not_taken_for_gone(github, api):
    github.graphql.broken.append(github.repository("acme/ocr").open_issue("Here", ""))
    with pytest.raises(Transient):
        read_threads(api, [("acme/ocr", 1)])


def test_a_thread_tells_who_is_a_maintainer_and_when_a_comment_was_edited_or_accepted(github, api):
    repo = github.repository("acme/ocr")
    issue = repo.open_issue("Notice", "", "maintainer")
    edited = issue.comment("Try this", "stranger", timedelta(days=1))
    edited.edit("Try that")
    issue.comment("No", "maintainer")
    discussion = Discussion(repo, "Asked", "")
    discussion.comment("Try this", "li").accept()
    first, second = (past_thread(api, it) for it in read_threads(api, [("acme/ocr", 1), ("acme/ocr", 2)]).values())
    assert (first.by_maintainer, second.by_maintainer) == (True, False)
    assert [(each.by_maintainer, each.edited_at) for each in first.comments] == [
        (False, edited.updated_at),
        (True, None),
    ]
    assert second.comments[0].accepted_at == discussion.answered_at
