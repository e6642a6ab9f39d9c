"""Checks the arguments of `setup`, and saves what GitHub hands over."""

import secrets
import shlex
from contextlib import closing
from functools import partial
from pathlib import Path

import click
from pydantic import SecretStr
from yarl import URL

from bot.cli.options import UsageError
from bot.cli.setup import KEY_FILE, SETTINGS_FILE
from bot.cli.setup.browser import Registration, register_in_browser
from bot.github import manifest, models
from bot.github.client import GitHub
from bot.github.errors import GitHubError
from bot.github.settings import Settings, SettingsError, is_plain_url, load_settings
from bot.patterns import contains

_LOOPBACK = r"^(?:localhost|127\.[\d.]+|0\.0\.0\.0|::1?)$"


def create_app(url: str, organization: str | None, folder: Path, *, port: int, launch: bool) -> None:
    try:
        settings = load_settings(need_credentials=False)
    except SettingsError as error:
        raise UsageError(str(error)) from None
    webhook_url = _webhook_url(url, settings.github_api_url)
    if organization is not None and not contains(r"^\w[\w-]*$", organization):
        raise UsageError("--org takes the organization's name alone, such as PaddlePaddle")
    for name in (SETTINGS_FILE, KEY_FILE):
        if (folder / name).exists():
            raise UsageError(f"{folder / name} exists, and may hold another App's secret. Move it, or use --folder.")
    api_url = settings.github_api_url
    registration = Registration(api_url, organization, webhook_url, finish=partial(_finish, api_url, folder))
    install_url = register_in_browser(registration, port=port, launch=launch)
    click.echo(
        f"\nNext:\n  1. Install the App on your repositories: {install_url}\n"
        f"  2. set -a; . {shlex.quote(str(folder / SETTINGS_FILE))}; set +a\n"
        "  3. paddle-triage check\n"
        f"  4. paddle-triage serve, where GitHub reaches it as {webhook_url}\n"
        "When the plans in its log look right, set TRIAGE_MODE=reply."
    )


def _webhook_url(url: str, api_url: str) -> str:
    if not is_plain_url(url):
        raise UsageError("URL must be the server's public address, such as https://triage.example.com")
    if _is_loopback(url) and not _is_loopback(api_url):
        raise UsageError(f"GitHub cannot reach {URL(url).host}: URL must be the server's public address")
    return url.rstrip("/").removesuffix("/webhook") + "/webhook"


def _is_loopback(url: str) -> bool:
    return contains(_LOOPBACK, str(URL(url).host))


def _finish(api_url: str, folder: Path, code: str) -> str:
    """Fetch and save the new App's credentials, and return the page where it is installed."""
    anonymous = Settings.model_construct(github_api_url=api_url)
    with closing(GitHub(anonymous)) as github:
        app = manifest.convert(github.root, code)
    secret = app.webhook_secret or secrets.token_hex(32)
    variables = {
        "GITHUB_APP_ID": str(app.id),
        "GITHUB_PRIVATE_KEY": str(folder / KEY_FILE),
        "GITHUB_WEBHOOK_SECRET": secret,
        "GITHUB_API_URL": api_url,
        "TRIAGE_MODE": "dry-run",
    }
    try:
        _save(folder / KEY_FILE, app.pem)
        _save(folder / SETTINGS_FILE, "".join(f"{name}={shlex.quote(value)}\n" for name, value in variables.items()))
    except OSError as error:
        raise click.ClickException(
            f"The App {app.slug} was created, but its settings cannot be saved: {error}. "
            "Give it a new private key and webhook secret on its settings page, or delete it and start again."
        ) from None
    click.echo(f"Created the App {app.slug}. Saved {SETTINGS_FILE} and {KEY_FILE} in {folder}.")
    if not app.webhook_secret:
        _give_secret(anonymous, app, secret)
    return f"{app.html_url}/installations/new"


def _save(path: Path, text: str) -> None:
    path.touch(mode=0o600, exist_ok=False)
    path.write_text(text, encoding="utf-8", newline="\n")


def _give_secret(settings: Settings, app: models.NewApp, secret: str) -> None:
    as_app = settings.model_copy(update={"github_app_id": str(app.id), "github_private_key": SecretStr(app.pem)})
    try:
        with closing(GitHub(as_app)) as github:
            manifest.set_webhook_secret(github.root, secret)
    except GitHubError as error:
        advice = f"Copy GITHUB_WEBHOOK_SECRET from {SETTINGS_FILE} to the App's settings page."
        click.echo(f"Warning: the App's webhook has no secret yet ({error}). {advice}", err=True)
