"""The settings that only the server has."""

from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from bot.github.settings import Settings
from bot.review.settings import ModelSettings
from bot.server.storage.database import DEFAULT_DATABASE_URL, parse_url


def _usable(url: SecretStr) -> SecretStr:
    parse_url(url.get_secret_value())
    return url


class ServiceSettings(Settings, ModelSettings):
    """All that `serve` reads from the environment. A field's name in upper case is its variable."""

    github_webhook_secret: SecretStr
    database_url: Annotated[SecretStr, AfterValidator(_usable)] = SecretStr(DEFAULT_DATABASE_URL)
    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    triage_catch_up_seconds: float = Field(default=300, gt=0, le=86400)
    triage_takeover_seconds: float = Field(default=20, ge=0.5, le=3600)
    triage_retry_seconds: float = Field(default=1, gt=0, le=3600)
    triage_recheck_seconds: float = Field(default=20, gt=0, le=3600)
    triage_drain_seconds: int = Field(default=18, ge=0, le=3600)
    triage_attempts: int = Field(default=20, ge=1, le=100)
    triage_purge_seconds: float = Field(default=3600, gt=0, le=365 * 86400)
