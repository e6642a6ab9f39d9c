"""Our identity on GitHub, and a paced, authorized API for each installation."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar
from urllib.parse import urlencode

from github.Auth import AppAuth

from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.errors import Permanent, Transient, Unauthorized, UnconfirmedWrite
from bot.github.http.pacing import Pacer
from bot.github.http.transport import JSON, OnRequest, Transport
from bot.github.refs import Repository
from bot.github.responses import Response
from bot.github.settings import Settings

ACTIONS_LOGIN = "github-actions[bot]"
_RENEW_BEFORE = timedelta(minutes=2)
# 451 is a repository that GitHub has blocked.
_GONE = (404, 410, 451)

Item = TypeVar("Item")


def is_shared_login(login: str) -> bool:
    """Whether others act under it too, as people do under a token's and other workflows under that of Actions."""
    return login == ACTIONS_LOGIN or not login.endswith("[bot]")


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

    def items(
        self, path: str, model: type[Item], *, under: str = "", accept: str = JSON, **query: object
    ) -> Iterator[Item]:
        """A whole list, fetched a page at a time. `under` is the key of a list that comes wrapped in an object."""
        url: str | None = f"{path}?{urlencode({'per_page': 100, **query})}"
        while url:
            response = self.send("GET", url, accept=accept)
            if under and isinstance(response.data, dict):
                response = replace(response, data=response.data.get(under))
            yield from response.read(list[model])  # type: ignore[valid-type]
            url = response.next_page

    def send(self, method: str, url: str, body: object = None, accept: str = JSON) -> Response:
        """Send a request without pacing."""
        return self._transport.send(method, url, body, accept, self.token(), self.pacer)


class _InstallationApi(Api):
    """An API that keeps its installation's token fresh."""

    def __init__(self, transport: Transport, pacer: Pacer, app: Api, installation_id: int) -> None:
        super().__init__(transport, pacer, self._fresh_token)
        self._app = app
        self._id = installation_id
        self._lock = threading.Lock()
        self._issued: models.Token | None = None

    def send(self, method: str, url: str, body: object = None, accept: str = JSON) -> Response:
        send = partial(self._transport.send, method, url, body, accept, pacer=self.pacer)
        token = self._fresh_token()
        try:
            return send(token)
        except Unauthorized:
            # A refused request had no effect, so even a POST is safe to repeat.
            return send(self._fresh_token(refused=token))

    def _fresh_token(self, refused: str | None = None) -> str:
        with self._lock:
            if self._issued is None or self._issued.token == refused or _expires_soon(self._issued):
                self._issued = self._request_token()
            return self._issued.token

    def _request_token(self) -> models.Token:
        try:
            return self._app.send("POST", f"/app/installations/{self._id}/access_tokens").read(models.Token)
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
        self._installations: dict[int, Api] = {}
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
        found = self.installation(installation_id).get(f"/repos/{name}").read(models.RepositoryDetails)
        return Repository(name=found.full_name, id=found.id, installation_id=installation_id)

    def is_gone(self, repository: Repository) -> bool:
        """Whether a repository is deleted, or closed to us. Any other request may fail for reasons of its own."""
        api, path = self.root, f"/repos/{repository.name}"
        try:
            if self.is_app:
                # An installation's token can read any public repository, so that proves nothing.
                installation = api.get(f"{path}/installation").read(models.Installation)
                if installation.suspended_at:
                    return True
                api = self.installation(installation.id)
            return api.get(path).read(models.RepositoryDetails).id != repository.id
        except Permanent as error:
            return error.status in _GONE

    def app(self) -> models.App:
        return self.root.get("/app").read(models.App)

    def installations(self) -> list[models.Installation]:
        return list(self.root.items("/app/installations", models.Installation))

    def installed_repositories(self, installation: models.Installation) -> Iterator[Repository]:
        """An installation's repositories that can have new issues. A suspended one has none."""
        if installation.suspended_at:
            return
        api = self.installation(installation.id)
        for repository in api.items("/installation/repositories", models.RepositoryDetails, under="repositories"):
            if repository.has_issues and not repository.archived:
                yield Repository(name=repository.full_name, id=repository.id, installation_id=installation.id)

    def check_token(self) -> None:
        """Raise if GitHub refuses the token. Every kind of token may make this request."""
        self.root.get("/rate_limit")

    def login(self) -> str:
        """The author of our comments."""
        return self._logins.get_or_load("", self._ask_login)

    def forget_login(self) -> None:
        self._logins.forget("")

    def close(self) -> None:
        self._transport.close()

    def _ask_login(self) -> str:
        if self.is_app:
            return self.app().slug + "[bot]"
        if self.settings.triage_login:
            return self.settings.triage_login
        try:
            return self.root.get("/user").read(models.User).login
        except Permanent as error:
            # An installation's token, such as a workflow's, may not ask who it is. Each comment tests this guess.
            if error.status == 403:
                return ACTIONS_LOGIN
            raise Transient(f"{error}; is GITHUB_API_URL right?") from None

    def _installation_of(self, name: str) -> int | None:
        def ask() -> int:
            return self.root.get(f"/repos/{name}/installation").read(models.Installation).id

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
