"""Sends one request through PyGithub, once."""

import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, LifoQueue

import requests
from github import Github

from bot.github.errors import Permanent, Transient
from bot.github.http.pacing import Pacer
from bot.github.responses import Response

# At DEBUG it would log our headers, and the replies that hold tokens.
logging.getLogger("github.Requester").setLevel(logging.WARNING)

API_VERSION = "2022-11-28"
JSON = "application/vnd.github+json"
_TIMEOUT = 15
_MOST_REDIRECTS = 3
# PyGithub follows a 301, but takes the 307 that a write to a renamed repository gets for a success.
_REDIRECTS = (302, 307, 308)

OnRequest = Callable[[str, int], None]


class Transport:
    """A pool of PyGithub clients, which are not thread-safe. Their retries, which post twice, are off."""

    def __init__(self, api_url: str, on_request: OnRequest | None = None) -> None:
        self._api_url = api_url
        # Enterprise Server has REST at /api/v3, and GraphQL beside it.
        self.graphql_url = api_url.removesuffix("/v3") + "/graphql"
        self._on_request = on_request or (lambda method, status: None)
        self._idle: LifoQueue[Github] = LifoQueue()

    def send(self, method: str, url: str, body: object, accept: str, token: str | None, pacer: Pacer) -> Response:
        """A 2xx. Anything else is raised as a GitHubError.

        `url` is a path, or an address that GitHub gave us. PyGithub sends either to GITHUB_API_URL's host alone.
        """
        # The quota that the request counts against, by the name that `x-ratelimit-resource` gives it.
        resource = "graphql" if url == self.graphql_url else "core"
        pacer.check_limit(resource)
        name = f"{method} {url.removeprefix(self._api_url).partition('?')[0]}"
        headers = {"Accept": accept}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        for _ in range(_MOST_REDIRECTS):
            response = self._exchange(name, method, url, body, headers)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                break
            url = response.headers["location"]
        if response.is_rate_limit:
            # Each resource has an hourly quota of its own. Any other limit holds for them all.
            raise pacer.limited(response.seconds_to_wait, resource if response.quota_spent else None)
        if response.status >= 300:
            raise response.error()
        return response

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close()

    def _exchange(self, name: str, method: str, url: str, body: object, headers: Mapping[str, str]) -> Response:
        client, status = self._borrow(), 0
        try:
            status, received, text = client.requester.requestJson(method, url, headers=dict(headers), input=body)
        except requests.RequestException as error:
            raise Transient(f"{name}: no reply from {self._api_url} ({type(error).__name__})") from None
        except RuntimeError as error:  # A 301 that leads to another host, or round in a circle.
            raise Permanent(f"{name}: redirected away from GITHUB_API_URL, or without end") from error
        finally:
            self._idle.put(client)
            self._on_request(method, status)
        try:
            data = json.loads(text or "null")
        except ValueError:
            if status < 300:
                raise Transient(f"{name}: the reply is not JSON; is GITHUB_API_URL right?") from None
            data = None
        return Response(name, status, received, data)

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
