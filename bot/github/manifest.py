"""What our App asks of GitHub, and the manifest flow that registers one."""

from typing import Any
from urllib.parse import quote

from yarl import URL

from bot.github import models
from bot.github.client import Api

REQUIRED_EVENTS = ("issue_comment", "issues")
# Without these the bot still answers, but its history lacks Discussions and closing pull requests, or lags.
HISTORY_EVENTS = ("discussion", "discussion_comment", "repository")
HISTORY_PERMISSIONS = {"discussions": "read", "pull_requests": "read"}
PERMISSIONS = {"issues": "write", "metadata": "read", "contents": "read", **HISTORY_PERMISSIONS}


def app_manifest(webhook_url: str, redirect_url: str) -> dict[str, Any]:
    """The manifest. It has no name: that must be unique on GitHub, so the person chooses it there."""
    return {
        "url": str(URL(webhook_url).origin()),
        "description": "Recognises PaddlePaddle errors in issues, and answers with checks that help.",
        "hook_attributes": {"url": webhook_url, "active": True},
        "redirect_url": redirect_url,
        "public": False,
        "default_permissions": PERMISSIONS,
        "default_events": [*REQUIRED_EVENTS, *HISTORY_EVENTS],
    }


def registration_url(api_url: str, organization: str | None, state: str) -> str:
    """The page on GitHub's web site to which a browser posts the manifest."""
    site = URL(api_url).origin()
    if URL(api_url).path == "/":  # Enterprise Server has its API under the site's own host.
        site = site.with_host(str(site.host).removeprefix("api."))
    if organization:
        site = site / "organizations" / organization
    return str((site / "settings/apps/new").with_query(state=state))


def convert(api: Api, code: str) -> models.NewApp:
    """Exchange the code that GitHub gave the browser for the App's credentials. It works once."""
    return api.send("POST", f"/app-manifests/{quote(code, safe='')}/conversions").read(models.NewApp)


def set_webhook_secret(app_api: Api, secret: str) -> None:
    app_api.send("PATCH", "/app/hook/config", {"secret": secret})
