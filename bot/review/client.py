"""The one request to an OpenAI-compatible service."""

import asyncio
from contextlib import closing
from http import HTTPStatus
from typing import Literal
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from bot.review.settings import ModelSettings

# Room for a model's reasoning, which comes with its answer.
_LARGEST_REPLY = 1 << 20

Failure = Literal["timeout", "unreachable", "refused", "invalid", "planted"]


class NoVerdict(Exception):
    """The message is ours alone: a service's own words may repeat the key or the report."""

    def __init__(self, failure: Failure, message: str) -> None:
        super().__init__(message)
        self.failure = failure


class Usage(BaseModel):
    prompt_tokens: int = Field(default=0, ge=0, le=10**9)
    completion_tokens: int = Field(default=0, ge=0, le=10**9)


class _ChatMessage(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _ChatMessage
    finish_reason: str | None = None
    # Qianfan's safety check. 0 is clean.
    flag: int | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None


def complete(settings: ModelSettings, messages: list[dict[str, str]]) -> Completion:
    """The service's reply, or NoVerdict by the deadline. There is no second try."""
    # `asyncio.run` would wait for a name lookup that hangs.
    with closing(asyncio.new_event_loop()) as loop:
        try:
            return Completion.model_validate_json(loop.run_until_complete(_post(settings, messages)))
        except TimeoutError:
            raise NoVerdict("timeout", f"no whole reply came in {settings.triage_model_seconds:g} s") from None
        except ValidationError:
            raise NoVerdict("invalid", "the reply is not a chat completion") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise NoVerdict("unreachable", f"the service could not be reached ({type(error).__name__})") from None


async def _post(settings: ModelSettings, messages: list[dict[str, str]]) -> bytes:
    url = URL(f"{settings.triage_model_url}/chat/completions")
    key = settings.triage_model_key
    async with (
        asyncio.timeout(settings.triage_model_seconds),
        aiohttp.ClientSession() as session,
        session.post(
            url,
            json={**settings.triage_model_body, "model": settings.triage_model, "messages": messages},
            headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else {},
            # aiohttp's own `trust_env` would also send what is in ~/.netrc.
            proxy=None if proxy_bypass(url.host or "") else getproxies().get(url.scheme),
            allow_redirects=False,
        ) as response,
    ):
        if response.status != HTTPStatus.OK:
            raise NoVerdict("refused", f"the service answered with status {response.status}")
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > _LARGEST_REPLY:
                raise NoVerdict("invalid", f"the reply is over {_LARGEST_REPLY >> 20} MB")
        return bytes(body)
