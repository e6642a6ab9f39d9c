"""The server, its credentials, and the handles by which a test drives it."""

import asyncio
import html
import itertools
import json
import socket
import threading
import time
import uuid
from dataclasses import dataclass
from functools import cache

import jwt
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from yarl import URL

from tests.support.standin.deliveries import Delivery
from tests.support.standin.faults import Fault, Faults, Gate
from tests.support.standin.graphql import GraphQL
from tests.support.standin.objects import Json
from tests.support.standin.registration import FORM, Registration
from tests.support.standin.routes import Call, Refused
from tests.support.standin.state import Repository

_ATTACHMENTS = ("/user-attachments/", "/storage/")
_GRAPHQL = "/graphql"


@cache
def app_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@dataclass(slots=True)
class Request:
    method: str
    path: str
    at: float
    login: str | None = None
    # 0 if the connection was dropped, or the reply is still to come.
    status: int = 0


class StandIn:
    """Runs in a thread of the calling process. Any thread may use it."""

    APP_ID, APP_SLUG = 4242, "paddle-triage"
    TOKEN, TOKEN_LOGIN = "ghp_standin", "triage-account"
    FINE_GRAINED_TOKEN = "github_pat_standin"
    ACTIONS_TOKEN = "ghs_standin_actions"
    SECRET = "stand-in secret"
    bot_logins = (f"{APP_SLUG}[bot]", TOKEN_LOGIN, "github-actions[bot]")

    def __init__(self):
        self.lock, self.ids, self.json = threading.RLock(), itertools.count(1001), Json(self)
        self.kind = "token"
        self.repositories, self.by_id, self.tokens, self.attachments = {}, {}, {}, {}
        # The address at which each private picture opens.
        self.signed = {}
        # Issues, discussions and comments, by id.
        self.nodes, self.graphql = {}, GraphQL(self)
        self.permissions = {"issues": "write", "contents": "read", "metadata": "read"}
        self.permissions |= {"discussions": "read", "pull_requests": "read"}
        self.events = ["issues", "issue_comment", "discussion", "discussion_comment", "repository"]
        self.registration = Registration(self)
        self.largest_page, self.token_seconds = 100, 3600
        self.requests, self._deliveries, self._faults = [], [], Faults()
        self._held = set()
        self.record_deliveries, self.on_delivery = True, None
        # Called, under the lock, with each REST Call before it is answered; and with it, its status and JSON after.
        self.on_call = self.on_reply = None
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"

    def __enter__(self):
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="stand-in", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def environment(self, kind="token"):
        """The bot's variables, as an "app", with a "token", or in "actions"."""
        self.kind = kind
        if kind == "app":
            formats = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
            key = app_key().private_bytes(*formats, serialization.NoEncryption()).decode()
            credentials = {"GITHUB_APP_ID": str(self.APP_ID), "GITHUB_PRIVATE_KEY": key}
        else:
            credentials = {"GITHUB_TOKEN": {"token": self.TOKEN, "actions": self.ACTIONS_TOKEN}[kind]}
        return {
            "GITHUB_API_URL": self.url,
            "GITHUB_WEBHOOK_SECRET": self.SECRET,
            "TRIAGE_WRITE_PACING": "off",
            **credentials,
        }

    def repository(self, name="PaddlePaddle/Paddle", installation=1):
        with self.lock:
            if name.lower() not in self.repositories:
                repository = Repository(self, name, installation)
                self.repositories[name.lower()] = self.by_id[repository.id] = repository
            return self.repositories[name.lower()]

    def attach(self, data, name=None, *, private=False):
        """The address of a new picture, or of a file with this name. A private picture opens only as it is signed."""
        number = next(self.ids)
        picture = uuid.UUID(int=number)
        path = f"files/{number}/{name}" if name else f"assets/{picture}"
        address = f"{self.url}/user-attachments/{path}"
        if private:
            self.signed[address] = f"{self.url}/storage/user/1/files/{number}-{picture}.png?jwt=a.b.c&v=1"
        self.attachments[URL(self.signed.get(address, address)).path] = data
        return address

    @property
    def installations(self):
        return sorted({each.installation for each in self.by_id.values() if each.installation})

    @property
    def writes(self):
        return [it for it in self.requests if it.method != "GET" and not it.path.endswith("/access_tokens")]

    def fail(self, kind, **where):
        """See `Fault` for `where`. `path` is a pattern to search for."""
        with self.lock:
            self._faults.planned.append(Fault(kind, **where))

    def hold(self, then=None, **where):
        """A gate at which requests wait. With `then`, such as "504", they fail now and take effect later."""
        gate = Gate(self._loop)
        self.fail(then, gate=gate, **where)
        return gate

    def fail_randomly(self, rate, seed=0, kinds=("502", "drop", "secondary-limit")):
        with self.lock:
            self._faults.randomly(rate, seed, kinds)

    def heal(self):
        self._faults = Faults()

    def expire_tokens(self):
        self.tokens = {}

    def wait_for(self, condition, timeout=20):
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            assert time.monotonic() < deadline, f"not so after {timeout} s; last requests: {self.requests[-5:]}"
            time.sleep(0.01)
        return result

    def take_deliveries(self):
        with self.lock:
            taken, self._deliveries = self._deliveries, []
        return taken

    def emit(self, issue, action, sender, comment=None, label=None, changes=None):
        if not self.record_deliveries and not self.on_delivery:
            return
        repository = issue.repository
        parts = {
            "changes": changes,
            "issue": self.json.issue(issue),
            "comment": comment and self.json.comment(comment),
            "label": label and self.json.label(repository, label),
        }
        self.deliver("issue_comment" if comment else "issues", action, repository, sender, parts)

    def deliver(self, event, action, repository, sender, parts):
        if not self.record_deliveries and not self.on_delivery:
            return
        parts = {
            "action": action,
            **parts,
            "repository": self.json.repository(repository),
            "sender": self.json.user(sender or "ghost"),
            "installation": {"id": repository.installation, "node_id": "I_1"} if self.kind == "app" else None,
        }
        payload = {key: value for key, value in parts.items() if value is not None}
        (self.on_delivery or self._deliveries.append)(Delivery(event, payload, self.SECRET))

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self):
        runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.05)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        await self._stop.wait()
        await runner.cleanup()

    async def _handle(self, request):
        entry = Request(request.method, request.path, time.monotonic())
        try:
            raw = await request.read()
        except ConnectionError:  # The client was killed.
            return web.Response(status=400)
        with self.lock:
            (self.graphql.requests if request.path == _GRAPHQL else self.requests).append(entry)
            fault = self._faults.draw(request.method, request.path)
        if fault and fault.gate:
            fault.gate.held.append(entry)
            answer = asyncio.create_task(self._answer_after(fault.gate, request, raw, entry))
            self._held.add(answer)
            if fault.kind is None:
                response = await asyncio.shield(answer)
                entry.status = response.status
                return response
        is_slow = fault and fault.kind == "slow"
        if is_slow and not fault.after:
            await asyncio.sleep(fault.seconds)
        if not fault or fault.after or is_slow:
            response = self._answer(request, raw, entry)
        if is_slow:
            await asyncio.sleep(fault.seconds if fault.after else 0)
        elif fault and fault.kind == "drop":
            if request.transport:
                request.transport.abort()
            return web.Response()
        elif fault:
            status, message, headers = fault.reply()
            response = web.json_response(self.json.error(message) | fault.errors(), status=status, headers=headers)
        entry.status = response.status
        return response

    async def _answer_after(self, gate, request, raw, entry):
        await gate.opened.wait()
        response = self._answer(request, raw, entry)
        gate.passed += 1
        return response

    def _answer(self, request, raw, entry):
        if request.path.startswith(_ATTACHMENTS):
            data = self.attachments.get(request.path)
            return web.Response(status=404 if data is None else 200, body=data)
        if FORM.fullmatch(request.path):
            return self.registration.submit(request, raw)
        call = Call(self, request.method, request.rel_url.raw_path, dict(request.query), json.loads(raw or "null"))
        is_rest = request.path != _GRAPHQL
        with self.lock:
            try:
                self._authenticate(call, request.headers.get("Authorization", "").partition(" ")[2])
                entry.login = call.login
                if self.on_call and is_rest:
                    self.on_call(call)
                status, data = call.answer() if is_rest else self.graphql.answer(call)
            except Refused as refusal:
                status, data, call.headers = refusal.status, self.json.error(refusal.message), refusal.headers
            if self.on_reply and is_rest:
                self.on_reply(call, status, data)
        if data is None:
            return web.Response(status=status)
        if status == 200 and "html+json" in request.headers.get("Accept", ""):
            data = [*map(self._rendered, data)] if isinstance(data, list) else self._rendered(data)
        return web.json_response(data, status=status, headers=call.headers)

    def _rendered(self, post):
        """An issue or a comment with `body_html` in place of `body`. Only its private pictures are rendered."""
        body = post.pop("body") or ""
        shown = (html.escape(signed) for address, signed in self.signed.items() if address in body)
        return post | {"body_html": "".join(f'<a href="{url}"><img alt="" src="{url}"></a>' for url in shown)}

    def _authenticate(self, call, token):
        if token in self.tokens:
            call.login, call.installation = self.bot_logins[0], self.tokens[token]
        elif token in (self.TOKEN, self.FINE_GRAINED_TOKEN):
            call.login = self.TOKEN_LOGIN
        elif token == self.ACTIONS_TOKEN:
            call.login = self.bot_logins[2]
        elif token:
            try:
                jwt.decode(token, app_key().public_key(), ["RS256"], issuer=str(self.APP_ID))
            except jwt.PyJWTError:
                raise Refused(401, "Bad credentials") from None
            call.is_app = True
