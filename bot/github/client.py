"""Our identity on GitHub, and a paced, authorized API for each installation."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar
from urllib.parse import urlencode

from cachetools import LRUCache
from github.Auth import AppAuth
from pydantic import TypeAdapter

from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.errors import Permanent, Transient, Unauthorized, UnconfirmedWrite
from bot.github.pacing import Pacer
from bot.github.refs import Repository
from bot.github.responses import Response
from bot.github.settings import Settings
from bot.github.transport import OnRequest, Request, Transport

ACTIONS_LOGIN = "github-actions[bot]"
_RENEW_BEFORE = timedelta(minutes=2)

Item = TypeVar("Item")


class Api:
    """Requests under one set of credentials, which share their rate limits."""

    def __init__(self, transport: Transport, pacer: Pacer, token: Callable[[], str | None]) -> None:
        self.pacer = pacer
        self.token = token
        self.graphql_url = transport.graphql_url
        self._transport = transport

    def get(self, path: str, **query: object) -> Response:
        if query:
            path += f"?{urlencode(query)}"
        return self.send("GET", path)

    def write(self, method: str, url: str, body: object = None) -> Response:
        """Send a request that changes something, once pacing allows it."""
        self.pacer.before_write()
        try:
            return self.send(method, url, body)
        except Unauthorized:
            raise
        except Transient as error:
            raise UnconfirmedWrite(str(error)) from None

    def items(self, path: str, model: TypeAdapter[list[Item]], *, under: str = "", **query: object) -> Iterator[Item]:
        """A whole list, fetched a page at a time. `under` is the key of a list that comes wrapped in an object."""
        response = self.get(path, per_page=100, **query)
        while True:
            if under and isinstance(response.data, dict):
                response = replace(response, data=response.data.get(under))
            yield from response.read(model)
            if not (next_page := response.next_page):
                return
            response = self.get(next_page)

    def send(self, method: str, url: str, body: object = None, headers: Mapping[str, str] | None = None) -> Response:
        """Send a request without pacing."""
        return self._send(Request(method, url, body, headers or {}))

    def _send(self, request: Request) -> Response:
        return self._transport.send(request, self.token(), self.pacer)


class _InstallationApi(Api):
    """An API that keeps its installation's token fresh."""

    def __init__(self, transport: Transport, pacer: Pacer, app: Api, installation_id: int) -> None:
        super().__init__(transport, pacer, self._fresh_token)
        self._app = app
        self._id = installation_id
        self._lock = threading.Lock()
        self._issued: models.Token | None = None

    def _send(self, request: Request) -> Response:
        token = self._fresh_token()
        try:
            return self._transport.send(request, token, self.pacer)
        except Unauthorized:
            # A refused request had no effect, so even a POST is safe to repeat.
            return self._transport.send(request, self._fresh_token(refused=token), self.pacer)

    def _fresh_token(self, refused: str | None = None) -> str:
        with self._lock:
            if self._issued is None or self._issued.token == refused or _expires_soon(self._issued):
                self._issued = self._request_token()
            return self._issued.token

    def _request_token(self) -> models.Token:
        try:
            return self._app.send("POST", f"/app/installations/{self._id}/access_tokens").read(models.TOKEN)
        except Permanent as error:
            # Without its status, which a caller would take for that of the file or comment that it asked for.
            raise Permanent(f"the App is uninstalled or suspended: {error}") from None


class GitHub:
    """The client that a process's threads share. If both an App and a token are set, the App is used."""

    def __init__(self, settings: Settings, on_request: OnRequest | None = None) -> None:
        self.settings = settings
        self._transport = Transport(settings.github_api_url, on_request)
        self._new_pacer = partial(Pacer, paced=settings.triage_write_pacing)
        self._lock = threading.Lock()
        self._installations: LRUCache[int, Api] = LRUCache(4096)
        self._installation_ids: LockedTTLCache[str, int] = LockedTTLCache(4096, 600)
        self._logins: LockedTTLCache[str, str] = LockedTTLCache(1, 86400)
        self.is_app = bool(settings.github_app_id and settings.github_private_key)
        # As the App itself, as the token, or as no one.
        self.root = Api(self._transport, self._new_pacer(), _root_token(settings))

    def api(self, repository: Repository) -> Api:
        """The API through which a repository is reached."""
        return self.installation(repository.installation_id or self._installation_of(repository.name))

    def installation(self, installation_id: int | None) -> Api:
        if not self.is_app or installation_id is None:
            return self.root
        with self._lock:
            if installation_id not in self._installations:
                api = _InstallationApi(self._transport, self._new_pacer(), self.root, installation_id)
                self._installations[installation_id] = api
            return self._installations[installation_id]

    def repository(self, name: str) -> Repository:
        """Look up a repository. It comes back under its present name."""
        installation_id = self._installation_of(name)
        found = self.installation(installation_id).get(f"/repos/{name}").read(models.REPOSITORY)
        return Repository(name=found.full_name, id=found.id, installation_id=installation_id)

    def login(self) -> str:
        """The author of our comments."""
        return self._logins.get_or_load("", self._ask_login)

    def forget_login(self) -> None:
        self._logins.forget("")

    def close(self) -> None:
        self._transport.close()

    def _ask_login(self) -> str:
        if self.is_app:
            return self.root.get("/app").read(models.APP).slug + "[bot]"
        if self.settings.triage_login:
            return self.settings.triage_login
        try:
            return self.root.get("/user").read(models.USER).login
        except Permanent as error:
            # An installation's token, such as a workflow's, may not ask who it is. Each comment tests this guess.
            if error.status == 403:
                return ACTIONS_LOGIN
            raise Transient(f"{error}; is GITHUB_API_URL right?") from None

    def _installation_of(self, name: str) -> int | None:
        def ask() -> int:
            return self.root.get(f"/repos/{name}/installation").read(models.INSTALLATION).id

        if not self.is_app:
            return None
        return self._installation_ids.get_or_load(name.lower(), ask)


def _expires_soon(token: models.Token) -> bool:
    return token.expires_at - datetime.now(UTC) < _RENEW_BEFORE


def _root_token(settings: Settings) -> Callable[[], str | None]:
    if settings.github_app_id and settings.github_private_key:
        app = AppAuth(settings.github_app_id, settings.github_private_key.get_secret_value())
        # A JWT lasts five minutes, and loading the key to sign one is slow.
        signed: LockedTTLCache[str, str] = LockedTTLCache(1, 120)
        return partial(signed.get_or_load, "", app.create_jwt)
    if settings.github_token:
        return settings.github_token.get_secret_value
    return lambda: None
