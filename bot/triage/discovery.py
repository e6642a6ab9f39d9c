"""Finds the repositories that we serve, and the issues there whose deliveries we may have missed."""

import logging
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from bot.github import models
from bot.github.client import Api, GitHub
from bot.github.errors import GitHubError
from bot.github.refs import IssueRef, Repository
from bot.github.repositories import changed_comments, changed_issues
from bot.triage.commands import read_command
from bot.triage.repository.silence import MAX_AGE
from bot.triage.update import Triage

log = logging.getLogger(__name__)


def served_repositories(github: GitHub) -> list[Repository]:
    """Those in TRIAGE_REPOSITORIES, or else an App's. One that fails is logged and hides no other."""
    found: list[Repository] = []
    for name in github.settings.triage_repositories:
        with _skipping(name):
            repository = github.repository(name)
            if github.settings.serves(repository.name):
                found.append(repository)
            else:
                log.warning("%s is now %s, and is not served until TRIAGE_REPOSITORIES says so", name, repository.name)
    if github.is_app and not github.settings.triage_repositories:
        for installation in github.installations():
            with _skipping(f"installation {installation.id}"):
                found += github.installed_repositories(installation)
    return found


def missed_issues(
    triage: Triage, repository: Repository, after: datetime, since: datetime | None
) -> Iterator[IssueRef]:
    """The issues changed since `after` on which an update might do something: new or labelled ones, then commanded."""
    if not triage.settings.serves(repository.name):
        return
    after = max(after, datetime.now(UTC) - MAX_AGE)
    since = triage.settings.triage_since or since
    api = triage.github.api(repository)
    our_labels = triage.policy(repository).label_ids
    settled: set[int] = set()
    for issue in changed_issues(api, repository.name, after):
        if issue.pull_request or issue.locked:
            settled.add(issue.number)
        elif _may_need_an_update(issue, since, our_labels):
            settled.add(issue.number)
            yield IssueRef(repository=repository, number=issue.number)
    for number in _commanded_issues(api, repository, after):
        if number not in settled:
            settled.add(number)
            yield IssueRef(repository=repository, number=number)


def _may_need_an_update(issue: models.Issue, since: datetime | None, our_labels: Container[str]) -> bool:
    # Even when it is closed: the last words may be feedback, or a maintainer's reply that takes a label off.
    if any(label.name.lower() in our_labels for label in issue.labels):
        return True
    if issue.state != "open":
        return False
    return since is not None and issue.created_at >= max(since, datetime.now(UTC) - MAX_AGE)


def _commanded_issues(api: Api, repository: Repository, after: datetime) -> Iterator[int]:
    for comment in changed_comments(api, repository.name, after):
        number = comment.issue_url.rpartition("/")[2]
        if number.isdecimal() and not comment.by_bot and read_command(comment.body):
            yield int(number)


@contextmanager
def _skipping(what: str) -> Iterator[None]:
    try:
        yield
    except GitHubError as error:
        log.warning("Skipped %s: %s", what, error)
