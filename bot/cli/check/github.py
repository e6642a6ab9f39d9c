"""Tests a deployment's credentials, permissions, events and config files. Only reads."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice

from bot.cli.check.probe import Probe
from bot.github import models
from bot.github.client import ACTIONS_LOGIN, Api, GitHub
from bot.github.errors import GitHubError, Permanent, RetryLater, Unauthorized
from bot.github.manifest import HISTORY_EVENTS, HISTORY_PERMISSIONS, REQUIRED_EVENTS
from bot.github.refs import IssueRef
from bot.github.repositories import list_hooks, read_repository, read_scopes
from bot.github.settings import Settings
from bot.rules.catalog import Catalog
from bot.server.inbox_issue.update import UnusableInbox, open_inbox_issue
from bot.triage.config import PATH
from bot.triage.repository.policy import Policies, Policy

_MOST_REPOSITORIES = 10
_SUBSCRIBE = 'Subscribe to "Issues" and "Issue comment"'
_SUBSCRIBE_FOR_HISTORY = 'Subscribe to "Discussion", "Discussion comment" and "Repository"'
_IN_THE_APP = "under Permissions & events in the App's settings"
_MODES = {
    "reply": "comments and labels unasked",
    "labels": "labels unasked, and comments only on command",
    "command": "acts only on command",
    "dry-run": "logs its plans, and writes nothing",
}


def probe_github(
    settings: Settings, repositories: Sequence[str] = (), catalog: Catalog | None = None
) -> Iterator[Probe]:
    """Test the credentials and the repositories: by default those of TRIAGE_REPOSITORIES, or an App's first few."""
    names = repositories or settings.triage_repositories
    with closing(GitHub(settings)) as github:
        try:
            if github.is_app:
                yield from _as_app(github, names, catalog)
            else:
                yield from _with_token(github, names, catalog)
        except GitHubError as error:
            fix = "Set GITHUB_TOKEN to a token that is in date."
            if github.is_app:
                fix = "Check that GITHUB_PRIVATE_KEY belongs to GITHUB_APP_ID, and that this machine's clock is right."
            yield _failure("credentials", error, fix)


def _failure(name: str, error: GitHubError, fix: str) -> Probe:
    if isinstance(error, RetryLater):
        fix = f"Try again in {error.seconds:.0f} s."
    elif not isinstance(error, Permanent | Unauthorized):
        fix = "Check GITHUB_API_URL and the network, and try again."
    return Probe(name, "fail", str(error), fix)


def _with_token(github: GitHub, names: Sequence[str], catalog: Catalog | None) -> Iterator[Probe]:
    yield _token(github)
    if not names:
        yield Probe("repositories", "warn", "none was checked", "Set TRIAGE_REPOSITORIES, which catch-up needs too.")
    yield from _repositories(github, names, catalog, "Check the name, and give the token access to it.")


def _token(github: GitHub) -> Probe:
    if github.settings.triage_login:  # Then no request for the login tests the token.
        github.check_token()
    login = github.login()
    if login == ACTIONS_LOGIN:
        fix = "Unless it is a workflow's own token, set TRIAGE_LOGIN to the login that it comments under."
        return Probe("credentials", "warn", f"an installation's token, taken to be {login}", fix)
    if str(github.root.token()).startswith("github_pat_"):
        fix = (
            "It can write only if the account is a member of the organization, and that is the token's resource owner. "
            "An outside collaborator needs a classic token. Try /diagnose on an issue."
        )
        return Probe("credentials", "warn", f"a fine-grained token of {login}, whose rights are untested", fix)
    return Probe("credentials", "ok", f"a token of {login}")


def _as_app(github: GitHub, names: Sequence[str], catalog: Catalog | None) -> Iterator[Probe]:
    app = github.app()
    yield Probe("credentials", "ok", f"the App {app.slug}")
    yield from _grants(app)
    installations = github.installations()
    if not installations:
        yield Probe("installations", "fail", "the App is installed nowhere", f"Install it from {app.html_url}.")
    for installation in installations:
        yield from _installation(installation, app)
    if not names:
        installed = chain.from_iterable(map(github.installed_repositories, installations))
        names = [repository.name for repository in islice(installed, _MOST_REPOSITORIES)]
    yield from _repositories(github, names, catalog, "Check the name, and install the App there.")


def _installation(installation: models.Installation, app: models.App) -> Iterator[Probe]:
    name = f"installation {installation.id}"
    if installation.suspended_at:
        yield Probe(name, "warn", "suspended", f"Unsuspend it at {installation.html_url}.")
        return
    # An installation keeps its old permissions until its owner accepts the new ones.
    for accepted, asked in zip(_grants(installation), _grants(app), strict=True):
        if accepted.status != "ok" and asked.status == "ok":
            fix = f"Accept the App's new permissions at {installation.html_url}."
            yield Probe(name, accepted.status, accepted.detail, fix)


def _grants(holder: models.App | models.Installation) -> Iterator[Probe]:
    """Always the same three probes, in the same order."""
    permissions, events = holder.permissions, holder.events
    if permissions.get("issues") != "write":
        yield Probe("permissions", "fail", "may not write to issues", f'Set Issues to "Read and write" {_IN_THE_APP}.')
    elif "contents" not in permissions:
        fix = f'Set Contents to "Read-only" {_IN_THE_APP}.'
        yield Probe("permissions", "warn", "may not read Contents, and writes nothing where GitHub refuses them", fix)
    else:
        yield Probe("permissions", "ok", "may write to issues and read the config file")

    if missing := _lacking(REQUIRED_EVENTS, events):
        yield Probe("events", "fail", f"not subscribed to {missing}", f"{_SUBSCRIBE} {_IN_THE_APP}.")
    else:
        yield Probe("events", "ok", ", ".join(REQUIRED_EVENTS))

    if missing := _lacking(HISTORY_PERMISSIONS, permissions):
        fix = f'Set Discussions and Pull requests to "Read-only" {_IN_THE_APP}. {_SUBSCRIBE_FOR_HISTORY} there.'
        yield Probe("history", "warn", f"may not read {missing}, so its links leave them out", fix)
    elif missing := _lacking(HISTORY_EVENTS, events):
        fix = f"{_SUBSCRIBE_FOR_HISTORY} {_IN_THE_APP}."
        yield Probe("history", "warn", f"not subscribed to {missing}, so the index learns of those late", fix)
    else:
        yield Probe("history", "ok", "may read Discussions and pull requests, and hears of changes")


def _lacking(wanted: Iterable[str], granted: Container[str]) -> str:
    return ", ".join(name for name in wanted if name not in granted)


def _repositories(github: GitHub, names: Sequence[str], catalog: Catalog | None, fix: str) -> Iterator[Probe]:
    for name in names:
        try:
            repository = github.repository(name)
            api = github.api(repository)
            yield _access(github, api, name)
            if not github.is_app:
                yield _hooks(api, name)
            if catalog:
                policy = Policies(github, catalog).read(repository)
                yield from _policy(name, policy)
                if number := policy.config.inbox_issue:
                    yield _inbox_issue(api, IssueRef(repository=repository, number=number))
        except GitHubError as error:
            yield _failure(name, error, fix)


def _access(github: GitHub, api: Api, name: str) -> Probe:
    repository = read_repository(api, name)
    if not github.settings.serves(repository.full_name):
        return Probe(name, "fail", "shut out by TRIAGE_REPOSITORIES", f"Add {repository.full_name} to it.")
    if repository.archived or not repository.has_issues:
        return Probe(name, "fail", "archived, or without issues", "Unarchive it, and switch on Issues in its settings.")
    if not _scopes_allow_comments(read_scopes(api, name), repository):
        return Probe(name, "fail", "the token's scopes allow no comments", "Give it public_repo, or repo if private.")
    rights = repository.permissions or {}
    if github.is_app or rights.get("push") or not rights.get("pull"):
        return Probe(name, "ok", "reachable")
    fix = "Give it the Write role, to create and add labels, and to learn who is a maintainer."
    return Probe(name, "warn" if rights.get("triage") else "fail", "the account lacks write access", fix)


def _scopes_allow_comments(scopes: Container[str] | None, repository: models.RepositoryDetails) -> bool:
    if scopes is None or "repo" in scopes:
        return True
    return "public_repo" in scopes and not repository.private


def _policy(repository: str, policy: Policy) -> Iterator[Probe]:
    name = f"{repository} config"
    if not policy.broken:
        yield Probe(name, "ok", f"{policy.summary}: {_MODES[policy.mode]}")
    elif policy.broken.startswith(PATH):
        yield Probe(name, "fail", policy.summary, "Mend the file.")
    else:
        yield Probe(name, "fail", policy.summary, 'Set Contents to "Read-only" for the App, token or workflow.')
    for warning in policy.warnings:
        kind = "config" if warning.startswith(PATH) else "rules"
        yield Probe(f"{repository} {kind}", "warn", warning, "Mend the file; all else holds.")


def _inbox_issue(api: Api, ref: IssueRef) -> Probe:
    name = f"{ref.repository.name} inbox"
    try:
        open_inbox_issue(api, ref)
    except UnusableInbox as error:
        return Probe(name, "fail", str(error), "Name an issue that is open and not locked.")
    return Probe(name, "ok", f"issue {ref.number}")


def _hooks(api: Api, repository: str) -> Probe:
    name, fix = f"{repository} events", f"{_SUBSCRIBE} under Settings, Webhooks."
    try:
        hooks = list_hooks(api, repository)
    except Permanent:
        return Probe(name, "warn", "only an admin may see its webhooks", fix)
    ours = [hook for hook in hooks if hook.active and "/webhook" in str(hook.config.get("url"))]
    if any("*" in hook.events or not _lacking(REQUIRED_EVENTS, hook.events) for hook in ours):
        return Probe(name, "ok", ", ".join(REQUIRED_EVENTS))
    if ours:
        return Probe(name, "fail", "its webhook lacks issues or issue comments", fix)
    return Probe(name, "warn", "it has no webhook to /webhook; its organization may have one", fix)
