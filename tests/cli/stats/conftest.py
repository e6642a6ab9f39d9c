"""A repository that the bot has answered in, with nothing stored yet."""

import pytest

from tests.cli.index.conftest import commands, repo  # noqa: F401
from tests.triage.conftest import since, start  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def answered(repo, start, since, graphql):
    """Opens an issue, which the Action answers. Each of `comments` is a text and its author, and gets a run too."""
    bot = start("actions")

    def open_issue(report, *comments):
        issue = repo.open_issue(*report)
        bot.update(issue.ref, since)
        for comment in comments:
            issue.comment(*comment)
            bot.update(issue.ref, since)
        return issue

    return open_issue
