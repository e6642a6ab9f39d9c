"""The environment variables that the server and the Action share."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar, overload
from urllib.parse import urlsplit

from github.Auth import AppAuth
from jwt import PyJWTError
from pydantic import AfterValidator, BeforeValidator, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.github.refs import REPOSITORY_NAME, Mode
from bot.patterns import contains
from bot.validation import field_problems


class SettingsError(Exception):
    """All that is wrong with the settings. Each problem starts with its variable, and repeats no secret."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def _read_token(token: SecretStr) -> SecretStr:
    text = token.get_secret_value().strip()
    if not contains(r"^[!-~]+$", text):
        raise ValueError("is not a token: it holds spaces, line breaks or characters outside ASCII")
    return SecretStr(text)


def _read_app_id(app_id: str) -> str:
    if not contains(r"^\s*(?:\d+|Iv[\w.]+)\s*$", app_id):
        raise ValueError("must be the App ID (a number) or the Client ID, both on the App's settings page")
    return app_id.strip()


def _read_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if "-----BEGIN" not in text:
        try:
            text = Path(text).expanduser().read_text(encoding="utf-8-sig")
        except (OSError, ValueError, RuntimeError):
            raise ValueError("is neither PEM text nor the path of a readable PEM file") from None
    # Dashboards that take one line make people write the line breaks as \n.
    text = text.replace("\\n", "\n")
    try:
        AppAuth(1, text).create_jwt()
    except (PyJWTError, ValueError, TypeError, AttributeError, AssertionError):
        raise ValueError("is not an RSA private key: use the .pem file from the App's settings page") from None
    return SecretStr(text)


def _read_api_url(url: str) -> str:
    url = url.strip().rstrip("/")
    if not is_plain_url(url):
        raise ValueError("must look like https://api.github.com or https://HOST/api/v3")
    if urlsplit(url).hostname == "github.com":
        raise ValueError("names the web site; its API is at https://api.github.com")
    return url


def _read_repositories(value: Any) -> tuple[str, ...]:
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    for position, name in enumerate(names, 1):
        if not contains(REPOSITORY_NAME, name):
            raise ValueError(f"item {position} is not OWNER/REPO; separate names with commas")
    return tuple(dict.fromkeys(names))


def _read_since(value: Any) -> datetime | None:
    try:
        # Pydantic would take 20261225 for a time in 1970.
        since: datetime | None = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("must be a date or time such as 2026-12-25 or 2026-12-25T08:00:00+08:00") from None
    if since is None or since.tzinfo:
        return since
    return since.replace(tzinfo=UTC)


def is_plain_url(url: str) -> bool:
    """Whether this is an HTTP or HTTPS address with a host, and with no credentials, query or fragment."""
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0:
            return False
    except ValueError:
        return False
    if any((parts.username, parts.query, parts.fragment)):
        return False
    return parts.scheme in ("http", "https")


class Settings(BaseSettings):
    """The settings. A field's name in upper case is its variable, and an empty variable is an unset one."""

    model_config = SettingsConfigDict(frozen=True, env_ignore_empty=True, hide_input_in_errors=True)

    github_token: Annotated[SecretStr, AfterValidator(_read_token)] | None = None
    github_app_id: Annotated[str, AfterValidator(_read_app_id)] | None = None
    # PEM text once loaded, whether the variable held that or a path.
    github_private_key: Annotated[SecretStr, AfterValidator(_read_key)] | None = None
    github_api_url: Annotated[str, AfterValidator(_read_api_url)] = "https://api.github.com"
    triage_mode: Mode = "reply"
    triage_responses: Path | None = None
    triage_write_pacing: bool = True
    triage_repositories: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_read_repositories)] = ()
    triage_since: Annotated[datetime | None, BeforeValidator(_read_since)] = None
    triage_login: str | None = None

    def serves(self, repository: str) -> bool:
        """Whether TRIAGE_REPOSITORIES lets the repository in."""
        if not self.triage_repositories:
            return True
        return repository.lower() in map(str.lower, self.triage_repositories)


AnySettings = TypeVar("AnySettings", bound=Settings)


@overload
def load_settings(*, need_credentials: bool = True) -> Settings: ...
@overload
def load_settings(cls: type[AnySettings], *, need_credentials: bool = True) -> AnySettings: ...
def load_settings(cls: type[Settings] = Settings, *, need_credentials: bool = True) -> Settings:
    """Read the environment, or raise SettingsError with all that is wrong with it."""
    problems = list(_credential_problems(need_credentials))
    try:
        settings = cls()
    except ValidationError as error:
        for field, message in field_problems(error):
            problems.append(f"{field.upper()} {'is not set' if message == 'is missing' else message}")
    if problems:
        raise SettingsError(problems)
    return settings


def _credential_problems(needed: bool) -> Iterator[str]:
    """By the variables that are set, valid or not, so that one refusal can list every problem."""
    given = {name.upper() for name, value in os.environ.items() if value}
    has_id, has_key = "GITHUB_APP_ID" in given, "GITHUB_PRIVATE_KEY" in given
    if has_id and not has_key:
        yield "GITHUB_PRIVATE_KEY is not set, and GITHUB_APP_ID needs it"
    elif has_key and not has_id:
        yield "GITHUB_APP_ID is not set, and GITHUB_PRIVATE_KEY needs it"
    elif needed and not has_id and "GITHUB_TOKEN" not in given:
        yield "GITHUB_TOKEN is not set, nor are GITHUB_APP_ID and GITHUB_PRIVATE_KEY: the bot needs one or the other"
