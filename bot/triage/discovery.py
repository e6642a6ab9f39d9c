"""Find the repositories that we serve, and the issues there whose deliveries we may have missed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from bot.github import models
from bot.github.client import GitHub
from bot.github.errors import GitHubError
from bot.github.refs import MAX_AGE, IssueRef, Repository
from bot.triage.commands import read_command
from bot.triage.config import label_names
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
    api = github.installation(installation_id)
    for each in api.items("/installation/repositories", models.REPOSITORIES, under="repositories"):
        if each.has_issues and not each.archived:
            yield Repository(name=each.full_name, id=each.id, installation_id=installation_id)


def missed_issues(triage: Triage, repository: Repository, after: datetime, since: datetime | None) -> list[IssueRef]:
    """The issues changed since `after` on which an update might do something, oldest first."""
    if not triage.settings.serves(repository.name):
        return []
    oldest = datetime.now(UTC) - MAX_AGE
    since = triage.settings.triage_since or since
    api, path = triage.github.api(repository), f"/repos/{repository.name}/issues"
    labels = label_names(triage.catalog, triage.policy(repository).config.label_prefix)
    # In this order, and with closed issues, a change during the listing cannot push an item off a page unseen.
    query = {
        "since": max(after, oldest).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "sort": "created",
        "direction": "asc",
    }
    numbers, barred = set(), set()
    for issue in api.items(path, models.ISSUES, state="all", **query):
        is_new = since is not None and issue.created_at >= max(since, oldest)
        if issue.pull_request or issue.locked:
            barred.add(issue.number)
        elif issue.state == "open" and (is_new or any(label.name.lower() in labels for label in issue.labels)):
            numbers.add(issue.number)
    for comment in api.items(f"{path}/comments", models.COMMENTS, **query):
        number = comment.issue_url.rpartition("/")[2]
        if number.isdecimal() and not comment.by_bot and read_command(comment.body):
            numbers.add(int(number))
    return [IssueRef(repository=repository, number=number) for number in sorted(numbers - barred)]


@contextmanager
def _skipping(what: str) -> Iterator[None]:
    try:
        yield
    except GitHubError as fault:
        log.warning("Skipped %s: %s", what, fault)
