"""The environment variables that name a model."""

import json
import os
from typing import Annotated, Any

from pydantic import Field, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.patterns import contains, encodable

# No credentials, query or fragment.
_BASE_URL = r"^https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/[\w.~%/:@-]*)?$"
_OUR_FIELDS = ("model", "messages", "stream")


def is_model_set() -> bool:
    """For whoever only prepares for a review, and needs none of its settings."""
    return bool(os.environ.get("TRIAGE_MODEL_URL", "").strip())


class ModelSettings(BaseSettings):
    """A field's name in upper case is its variable. Without TRIAGE_MODEL_URL there is no model."""

    model_config = SettingsConfigDict(frozen=True, env_ignore_empty=True, hide_input_in_errors=True)

    triage_model_url: str = ""
    triage_model: str = ""
    triage_model_key: SecretStr | None = None
    # A token limit, a temperature or a switch for thinking has no form that every service accepts.
    triage_model_body: Annotated[dict[str, Any], NoDecode] = Field(default_factory=dict)
    triage_model_daily_limit: int = Field(default=200, ge=0)
    # It leaves time to answer without the model within 30 seconds.
    triage_model_seconds: float = Field(default=25, gt=0, le=300)

    @field_validator("triage_model_url")
    @classmethod
    def _read_model_url(cls, url: str) -> str:
        url = url.strip().rstrip("/").removesuffix("/chat/completions")
        if url and not contains(_BASE_URL, encodable(url)):
            raise ValueError("must be a base URL, such as https://qianfan.baidubce.com/v2 or http://127.0.0.1:8000/v1")
        return url

    @field_validator("triage_model")
    @classmethod
    def _read_model(cls, name: str, info: ValidationInfo) -> str:
        if info.data.get("triage_model_url") and not name.strip():
            raise ValueError("is not set, and TRIAGE_MODEL_URL needs it")
        return name.strip()

    @field_validator("triage_model_key")
    @classmethod
    def _read_model_key(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not contains(r"^[!-~]*$", encodable(text)):
            raise ValueError("is not a key: it holds spaces, line breaks or characters outside ASCII")
        return SecretStr(text) if text else None

    @field_validator("triage_model_body", mode="before")
    @classmethod
    def _read_model_body(cls, value: object) -> object:
        try:
            body = json.loads(value) if isinstance(value, str) else value
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise ValueError('must be a JSON object, such as {"temperature": 0.1}')
        if ours := [field for field in _OUR_FIELDS if field in body]:
            raise ValueError(f"cannot set `{ours[0]}`")
        return body
