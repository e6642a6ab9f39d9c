"""Send one request through PyGithub, once, and say in our terms how it failed."""

import json
import logging
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, LifoQueue
from typing import Any, TypeVar

import requests
from github import Github
from pydantic import TypeAdapter, ValidationError

from bot.github.errors import Permanent, Transient
from bot.github.pacing import Pacer

# At DEBUG it would log our headers, and the replies that hold tokens.
logging.getLogger("github.Requester").setLevel(logging.WARNING)

API_VERSION = "2022-11-28"
_TIMEOUT = 15
_MOST_REDIRECTS = 3

OnRequest = Callable[[str, int], None]
Shape = TypeVar("Shape")


class Unauthorized(Transient):
    """A 401. A fresh token may cure it, or an operator who sees the job failing."""


@dataclass(frozen=True)
class Response:
    """A 2xx. The names of its headers are in lower case."""

    request: str
    headers: Mapping[str, str]
    data: Any

    def read(self, shape: TypeAdapter[Shape]) -> Shape:
        try:
            return shape.validate_python(self.data)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) or "its top"
            raise Transient(f"{self.request}: the reply is not what GitHub documents, at {where}") from None

    @property
    def next_page(self) -> str | None:
        links = requests.utils.parse_header_links(self.headers.get("link", ""))
        return next((link["url"] for link in links if link.get("rel") == "next"), None)


class Transport:
    """PyGithub's client is not thread-safe, so each request borrows one. Its retries, which double-post, are off."""

    def __init__(self, api_url: str, on_request: OnRequest | None = None) -> None:
        self._api_url = api_url
        self._on_request = on_request or (lambda method, status: None)
        self._idle: LifoQueue[Github] = LifoQueue()

    def send(self, method: str, url: str, authorization: str | None, pacer: Pacer, body: object = None) -> Response:
        """`url` is a path, or an address that GitHub gave us; PyGithub sends either to GITHUB_API_URL's host alone."""
        request = f"{method} {url.removeprefix(self._api_url).partition('?')[0]}"
        pacer.check_limit()
        for _ in range(_MOST_REDIRECTS):
            status, headers, text = self._exchange(request, method, url, authorization, body)
            # PyGithub follows a 301, but takes the 307 that a write to a renamed repository gets for a success.
            if status not in (302, 307, 308) or "location" not in headers:
                break
            url = headers["location"]
        try:
            data = json.loads(text) if text else None
        except ValueError:
            if status < 300:
                raise Transient(f"{request}: the reply is not JSON; is GITHUB_API_URL right?") from None
            data = None
        if status < 300:
            return Response(request, headers, data)
        message = " ".join(str(data.get("message", "")).split())[:200] if isinstance(data, dict) else ""
        if _is_rate_limit(status, headers, message):
            raise pacer.limited(_seconds_to_wait(headers))
        raise _fault(f"{request}: {status} {message}".strip(), status, headers)

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close()

    def _exchange(
        self, request: str, method: str, url: str, authorization: str | None, body: object
    ) -> tuple[int, dict[str, str], str]:
        client, status = self._borrow(), 0
        headers = {"Accept": "application/vnd.github+json"} | (
            {"Authorization": authorization} if authorization else {}
        )
        try:
            status, headers, text = client.requester.requestJson(method, url, headers=headers, input=body)
        except requests.RequestException as error:
            raise Transient(f"{request}: no reply from {self._api_url} ({type(error).__name__})") from None
        except RuntimeError as error:  # A 301 that leads to another host, or round in a circle.
            raise Permanent(f"{request}: redirected away from GITHUB_API_URL, or without end") from error
        finally:
            self._idle.put(client)
            self._on_request(method, status)
        return status, headers, text

    def _borrow(self) -> Github:
        with suppress(Empty):
            return self._idle.get_nowait()
        return Github(
            base_url=self._api_url,
            user_agent="paddle-triage",
            api_version=API_VERSION,
            timeout=_TIMEOUT,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )


def _is_rate_limit(status: int, headers: Mapping[str, str], message: str) -> bool:
    if status == 403:
        spent = headers.get("x-ratelimit-remaining") == "0"
        return spent or "retry-after" in headers or "rate limit" in message.lower() or "abuse" in message.lower()
    return status == 429 or (status >= 500 and "retry-after" in headers)


def _seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    try:
        if "retry-after" in headers:
            seconds = float(headers["retry-after"])
        elif headers.get("x-ratelimit-remaining") == "0":
            seconds = float(headers["x-ratelimit-reset"]) - time.time()
        else:
            return None
    except (KeyError, ValueError):
        return None
    # No limit of GitHub's lasts over an hour, whatever our clock makes of its reset time.
    return min(max(seconds, 1), 3660) if math.isfinite(seconds) else None


def _fault(reason: str, status: int, headers: Mapping[str, str]) -> Transient | Permanent:
    if status == 401:
        return Unauthorized(reason)
    if status >= 500 or status in (408, 409):
        return Transient(reason)
    needed = headers.get("x-accepted-github-permissions") if status == 403 else None
    return Permanent(f"{reason} (needs {needed})" if needed else reason, status)
