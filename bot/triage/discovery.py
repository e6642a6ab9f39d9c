"""Finds the repositories that we serve, and the issues there whose deliveries we may have missed."""

import logging
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import takewhile

from bot.github import models
from bot.github.client import Api, GitHub
from bot.github.errors import GitHubError
from bot.github.refs import IssueRef, Repository
from bot.triage.commands import read_command
from bot.triage.thread.model import MAX_AGE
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
        for installation in github.root.items("/app/installations", models.INSTALLATIONS):
            if not installation.suspended_at:
                with _skipping(f"installation {installation.id}"):
                    found += installed_repositories(github, installation.id)
    return found


def installed_repositories(github: GitHub, installation_id: int) -> Iterator[Repository]:
    """An installation's repositories that can have new issues."""
    api = github.installation(installation_id)
    for repository in api.items("/installation/repositories", models.REPOSITORIES, under="repositories"):
        if repository.has_issues and not repository.archived:
            yield Repository(name=repository.full_name, id=repository.id, installation_id=installation_id)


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
    for issue in _changed_issues(api, repository, after):
        if issue.pull_request or issue.locked:
            settled.add(issue.number)
        elif _may_need_an_update(issue, since, our_labels):
            settled.add(issue.number)
            yield IssueRef(repository=repository, number=issue.number)
    for number in _commanded_issues(api, repository, after):
        if number not in settled:
            settled.add(number)
            yield IssueRef(repository=repository, number=number)


def _changed_issues(api: Api, repository: Repository, after: datetime) -> Iterator[models.Issue]:
    # In this order, and with closed issues, a change during the listing cannot push an item off a page unseen.
    return api.items(
        f"/repos/{repository.name}/issues",
        models.ISSUES,
        state="all",
        since=after.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        sort="created",
        direction="asc",
    )


def _may_need_an_update(issue: models.Issue, since: datetime | None, our_labels: Container[str]) -> bool:
    # Even when it is closed: the last words may be feedback, or a maintainer's reply that takes a label off.
    if any(label.name.lower() in our_labels for label in issue.labels):
        return True
    if issue.state != "open":
        return False
    return since is not None and issue.created_at >= max(since, datetime.now(UTC) - MAX_AGE)


def _commanded_issues(api: Api, repository: Repository, after: datetime) -> Iterator[int]:
    # Newest first and without `since`, which this list answers with server errors in a large repository.
    comments = api.items(f"/repos/{repository.name}/issues/comments", models.COMMENTS, sort="updated", direction="desc")
    for comment in takewhile(lambda comment: comment.updated_at >= after, comments):
        number = comment.issue_url.rpartition("/")[2]
        if number.isdecimal() and not comment.by_bot and read_command(comment.body):
            yield int(number)


@contextmanager
def _skipping(what: str) -> Iterator[None]:
    try:
        yield
    except GitHubError as error:
        log.warning("Skipped %s: %s", what, error)
