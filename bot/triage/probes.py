"""Test a deployment's credentials, permissions, events and config files. Only reads."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from bot.diagnosis.catalog import Catalog
from bot.github import models
from bot.github.client import ACTIONS_LOGIN, Api, GitHub
from bot.github.errors import GitHubError, Permanent, RetryLater, Unauthorized
from bot.github.settings import Settings
from bot.triage.config import PATH, ConfigError, fetch_config
from bot.triage.discovery import installed_repositories
from bot.triage.events import EVENTS

_MOST_REPOSITORIES = 10
_SUBSCRIBE = 'Subscribe to "Issues" and "Issue comment"'


class Probe(NamedTuple):
    """One finding. All but an `ok` say how to fix it."""

    name: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""


def probe_github(
    settings: Settings, repositories: Sequence[str] = (), catalog: Catalog | None = None
) -> Iterator[Probe]:
    """With no `repositories`, those of TRIAGE_REPOSITORIES, or else an App's first few."""
    github = GitHub(settings)
    names = list(repositories or settings.triage_repositories)
    try:
        if github.is_app:
            yield from _app(github, names)
        else:
            yield _token(github)
        if not names and not github.is_app:
            yield Probe(
                "repositories", "warn", "none was checked", "Set TRIAGE_REPOSITORIES, which catch-up needs too."
            )
        for name in names:
            try:
                yield from _repository(github, name, catalog)
            except GitHubError as fault:
                give = "install the App there" if github.is_app else "give the token access to it"
                yield _failure(name, fault, f"Check the name, and {give}.")
    except GitHubError as fault:
        renew = "Check that GITHUB_PRIVATE_KEY belongs to GITHUB_APP_ID, and that this machine's clock is right."
        yield _failure("credentials", fault, renew if github.is_app else "Set GITHUB_TOKEN to a token that is in date.")
    finally:
        github.close()


def _failure(name: str, fault: GitHubError, fix: str) -> Probe:
    if isinstance(fault, RetryLater):
        fix = f"Try again in {fault.seconds:.0f} s."
    elif not isinstance(fault, Permanent | Unauthorized):
        fix = "Check GITHUB_API_URL and the network, and try again."
    return Probe(name, "fail", str(fault), fix)


def _token(github: GitHub) -> Probe:
    if github.settings.triage_login:
        github.root.get("/rate_limit")
    login = github.login()
    if login == ACTIONS_LOGIN:
        fix = "Unless it is a workflow's own token, set TRIAGE_LOGIN to the login that it comments under."
        return Probe("credentials", "warn", f"an installation's token, taken to be {login}", fix)
    return Probe("credentials", "ok", f"a token of {login}")


def _app(github: GitHub, names: list[str]) -> Iterator[Probe]:
    """Fills `names`, if it is empty."""
    app = github.root.get("/app").read(models.APP)
    yield Probe("credentials", "ok", f"the App {app.slug}")
    where = "under Permissions & events in the App's settings"
    granted = list(_grants(app.permissions, app.events, where))
    yield from granted
    installations = list(github.root.items("/app/installations", models.INSTALLATIONS))
    if not installations:
        yield Probe("installations", "fail", "the App is installed nowhere", f"Install it from {app.html_url}.")
    is_open = not names
    for each in installations:
        name = f"installation {each.id}"
        if each.suspended_at:
            yield Probe(name, "warn", "suspended", f"Unsuspend it at {each.html_url}.")
            continue
        # An installation keeps its old permissions until its owner accepts the new ones.
        for own, wanted in zip(_grants(each.permissions, each.events, ""), granted, strict=True):
            if own.status != "ok" and wanted.status == "ok":
                yield Probe(name, own.status, own.detail, f"Accept the App's new permissions at {each.html_url}.")
        if is_open and len(names) < _MOST_REPOSITORIES:
            names += (
                it.name for it in islice(installed_repositories(github, each.id), _MOST_REPOSITORIES - len(names))
            )


def _grants(permissions: Mapping[str, str], events: Sequence[str], where: str) -> Iterator[Probe]:
    if permissions.get("issues") != "write":
        yield Probe("permissions", "fail", "may not write to issues", f'Set Issues to "Read and write" {where}.')
    elif "contents" not in permissions and "single_file" not in permissions:
        yield Probe("permissions", "warn", f"may not read {PATH}", f'Set Contents to "Read-only" {where}.')
    else:
        yield Probe("permissions", "ok", "may write to issues and read the config file")
    if missing := sorted(EVENTS - set(events)):
        yield Probe("events", "fail", f"not subscribed to {', '.join(missing)}", f"{_SUBSCRIBE} {where}.")
    else:
        yield Probe("events", "ok", ", ".join(sorted(EVENTS)))


def _repository(github: GitHub, name: str, catalog: Catalog | None) -> Iterator[Probe]:
    api = github.api(github.repository(name))
    reply = api.get(f"/repos/{name}")
    found = reply.read(models.REPOSITORY)
    scopes = reply.headers.get("x-oauth-scopes")  # Only a classic token has any.
    rights = found.permissions or {}
    if not github.settings.serves(found.full_name):
        yield Probe(name, "fail", "shut out by TRIAGE_REPOSITORIES", f"Add {found.full_name} to it.")
    elif found.archived or not found.has_issues:
        yield Probe(name, "fail", "archived, or without issues", "Unarchive it, and switch on Issues in its settings.")
    elif scopes is not None and not {"repo", "repo" if found.private else "public_repo"} & set(scopes.split(", ")):
        yield Probe(name, "fail", "the token's scopes allow no comments", "Give it public_repo, or repo if private.")
    elif not github.is_app and rights.get("pull") and not rights.get("push"):
        status: Literal["warn", "fail"] = "warn" if rights.get("triage") else "fail"
        yield Probe(name, status, "the account lacks write access", "Give it the Write role, to create and add labels.")
    else:
        yield Probe(name, "ok", "reachable")
    if not github.is_app:
        yield _hooks(api, name)
    try:
        config = fetch_config(api, name, catalog)
    except ConfigError as error:
        yield Probe(f"{name} config", "fail", f"{PATH}: {error}", "Mend the file; until then the bot is silent there.")
    else:
        detail = f"{PATH} is valid" if config else f"no readable {PATH}, so the defaults hold"
        yield Probe(f"{name} config", "ok", detail)


def _hooks(api: Api, repository: str) -> Probe:
    name, fix = f"{repository} events", f"{_SUBSCRIBE} under Settings, Webhooks."
    try:
        hooks = list(api.items(f"/repos/{repository}/hooks", models.HOOKS))
    except Permanent:
        return Probe(name, "warn", "only an admin may see its webhooks", fix)
    ours = [hook for hook in hooks if hook.active and "/webhook" in str(hook.config.get("url"))]
    if any("*" in hook.events or set(hook.events) >= EVENTS for hook in ours):
        return Probe(name, "ok", ", ".join(sorted(EVENTS)))
    if ours:
        return Probe(name, "fail", "its webhook lacks issues or issue comments", fix)
    return Probe(name, "warn", "it has no webhook to /webhook; its organisation may have one", fix)
