"""Who we are on GitHub, and a paced, authorised line to it for each installation."""

import threading
from collections.abc import Callable, Iterator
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
from bot.github.errors import Permanent, Transient
from bot.github.pacing import Pacer
from bot.github.refs import Repository
from bot.github.settings import Settings
from bot.github.transport import OnRequest, Response, Transport, Unauthorized

ACTIONS_LOGIN = "github-actions[bot]"
_RENEW_BEFORE = timedelta(minutes=2)

Item = TypeVar("Item")


class Api:
    """Requests under one set of credentials, which share one rate limit."""

    def __init__(self, transport: Transport, pacer: Pacer, authorization: Callable[[], str | None]) -> None:
        self.pacer = pacer
        self._transport, self._authorization = transport, authorization

    def get(self, path: str, **query: object) -> Response:
        return self.send("GET", f"{path}?{urlencode(query)}" if query else path)

    def write(self, method: str, path: str, body: object = None) -> Response:
        self.pacer.before_write()
        return self.send(method, path, body)

    def items(self, path: str, shape: TypeAdapter[list[Item]], *, under: str = "", **query: object) -> Iterator[Item]:
        """A whole list, fetched a page at a time. `under` is the key of a list that comes wrapped in an object."""
        reply = self.get(path, per_page=100, **query)
        while True:
            wrapped = under and isinstance(reply.data, dict)
            yield from (replace(reply, data=reply.data.get(under)) if wrapped else reply).read(shape)
            if not (next_page := reply.next_page):
                return
            reply = self.get(next_page)

    def send(self, method: str, url: str, body: object = None) -> Response:
        return self._transport.send(method, url, self._authorization(), self.pacer, body)

    def token(self) -> str | None:
        authorization = self._authorization()
        return authorization and authorization.partition(" ")[2]


class _InstallationApi(Api):
    """Keeps an installation's token fresh."""

    def __init__(self, transport: Transport, pacer: Pacer, app: Api, installation_id: int) -> None:
        super().__init__(transport, pacer, self._fresh_authorization)
        self._app, self._id = app, installation_id
        self._lock = threading.Lock()
        self._token: models.Token | None = None

    def send(self, method: str, url: str, body: object = None) -> Response:
        used = self._authorization()
        try:
            return self._transport.send(method, url, used, self.pacer, body)
        except Unauthorized:
            # A refused request had no effect, so even a POST is safe to repeat.
            return self._transport.send(method, url, self._fresh_authorization(refused=used), self.pacer, body)

    def _fresh_authorization(self, refused: str | None = None) -> str:
        with self._lock:
            token = self._token
            if not token or refused == f"Bearer {token.token}" or token.expires_at - datetime.now(UTC) < _RENEW_BEFORE:
                try:
                    reply = self._app.send("POST", f"/app/installations/{self._id}/access_tokens")
                except Permanent as fault:
                    # Without its status, which a caller would take for that of the file or comment that it asked for.
                    raise Permanent(f"the App is uninstalled or suspended: {fault}") from None
                token = self._token = reply.read(models.TOKEN)
            return f"Bearer {token.token}"


class GitHub:
    """One for a process; threads share it. If both an App and a token are set, the App is used."""

    def __init__(self, settings: Settings, on_request: OnRequest | None = None) -> None:
        self.settings = settings
        self._transport = Transport(settings.github_api_url, on_request)
        self._new_pacer = partial(Pacer, paced=settings.triage_write_pacing)
        self._lock = threading.Lock()
        self._installations: LRUCache[int, Api] = LRUCache(4096)
        self._installed: LockedTTLCache[str, int] = LockedTTLCache(4096, 600)
        self._logins: LockedTTLCache[str, str] = LockedTTLCache(1, 86400)
        self.is_app = bool(settings.github_app_id and settings.github_private_key)
        # As the App itself, as the token, or as no one.
        self.root = Api(self._transport, self._new_pacer(), _root_authorization(settings))

    def api(self, repository: Repository) -> Api:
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
        """Look one up. It comes back under its present name."""
        installation_id = self._installation_of(name)
        found = self.installation(installation_id).get(f"/repos/{name}").read(models.REPOSITORY)
        return Repository(name=found.full_name, id=found.id, installation_id=installation_id)

    def login(self) -> str:
        """The author of our comments."""
        return self._logins.recall("", self._ask_login)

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
        except Permanent as fault:
            # An installation's token, such as a workflow's, may not ask who it is. Each comment tests this guess.
            if fault.status == 403:
                return ACTIONS_LOGIN
            raise Transient(f"{fault}; is GITHUB_API_URL right?") from None

    def _installation_of(self, name: str) -> int | None:
        def ask() -> int:
            return self.root.get(f"/repos/{name}/installation").read(models.INSTALLATION).id

        return self._installed.recall(name.lower(), ask) if self.is_app else None


def _root_authorization(settings: Settings) -> Callable[[], str | None]:
    if settings.github_app_id and settings.github_private_key:
        app = AppAuth(settings.github_app_id, settings.github_private_key.get_secret_value())
        # A JWT lasts five minutes, and loading the key to sign one is slow.
        signed: LockedTTLCache[str, str] = LockedTTLCache(1, 120)
        return lambda: f"Bearer {signed.recall('', app.create_jwt)}"
    token = settings.github_token
    return lambda: f"Bearer {token.get_secret_value()}" if token else None
