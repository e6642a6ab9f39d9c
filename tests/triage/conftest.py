"""A stand-in GitHub, and a bot that talks to it over HTTP."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.github.settings import load_settings
from bot.triage.update import Triage
from tests.triage.reports import KNOWN, NO_TEXT


@pytest.fixture
def repo(github):
    return github.repository()


@pytest.fixture
def start(configure, catalog):
    """Starts a bot with cold caches, as a new process would have."""
    started = []

    def start_bot(kind="app", history=None, muted_rules=None, reviewer=None, **variables):
        configure(kind, **variables)
        started.append(Triage(load_settings(), catalog, history=history, muted_rules=muted_rules, reviewer=reviewer))
        return started[-1]

    yield start_bot
    for triage in started:
        triage.close()


@pytest.fixture
def since():
    return datetime.now(UTC) - timedelta(days=30)


@pytest.fixture
def update(github, start, since):
    """Brings an issue up to date, and holds every test to the rule that a second run changes nothing."""
    default = start()

    def update_twice(issue, triage=default, since=since):
        result = triage.update(issue.ref, since)
        writes = len(github.writes)
        triage.update(issue.ref, since)
        assert github.writes[writes:] == []
        return result

    return update_twice


@pytest.fixture
def asked(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    return issue


@pytest.fixture
def answered(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    return issue
