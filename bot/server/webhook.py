"""POST /webhook: checks a delivery's signature, stores its job, and only then says yes."""

import hmac
import logging
from urllib.parse import unquote_to_bytes

from aiohttp import web

from bot.server import metrics
from bot.server.jobs.intake import Intake
from bot.server.settings import ServiceSettings
from bot.server.sync.changes import TAKEDOWN_ACTIONS, read_change
from bot.triage.events import Ignored, PayloadError, read_event

log = logging.getLogger(__name__)

LARGEST_DELIVERY = 4 * 1024 * 1024
_FORM = "application/x-www-form-urlencoded"


class Webhook:
    """The handler. GitHub shows each reply's text under Recent Deliveries, so it says what happened."""

    def __init__(self, settings: ServiceSettings, intake: Intake) -> None:
        self._secret = settings.github_webhook_secret.get_secret_value().encode(errors="surrogateescape")
        self._serves = settings.serves
        self._intake = intake

    async def receive(self, request: web.Request) -> web.Response:
        """Answer one delivery."""
        body = await _read(request)
        if body is None:
            return _reply(413, "too_large", "A delivery may be 4 MiB at most.")
        if not self._signed(request, body):
            return _reply(
                401, "unauthorized", "X-Hub-Signature-256 is missing, or not made with GITHUB_WEBHOOK_SECRET."
            )
        name = request.headers.get("X-GitHub-Event")
        if not name:
            return _reply(400, "invalid", "The X-GitHub-Event header is missing.")
        if name not in TAKEDOWN_ACTIONS:
            return _reply(200, "ignored", "Ignored: not an event about issues.")
        try:
            payload = _payload(request, body)
            event, change = read_event(name, payload), read_change(name, payload)
        except PayloadError as error:
            log.warning("a signed %s delivery was refused: %s", name, error)
            return _reply(400, "invalid", str(error))
        if change and not await self._intake.change_index(change):
            return _reply(503, "unavailable", "The database is not available. This is stored once it is back.")
        if isinstance(event, Ignored):
            noted = " Noted for the index." if change else ""
            return _reply(200, "ignored", f"Ignored: {event.reason}.{noted}")
        if not self._serves(event.issue.repository.name):
            return _reply(200, "ignored", "Ignored: the repository is not in TRIAGE_REPOSITORIES.")
        if not await self._intake.add_job(event):
            return _reply(503, "unavailable", "The database is not available. Catch-up will find this issue.")
        return _reply(202, "stored", "Queued.")

    def _signed(self, request: web.Request, body: bytes) -> bool:
        given = request.headers.get("X-Hub-Signature-256", "")
        # compare_digest raises on text that is not ASCII.
        return given.isascii() and hmac.compare_digest(
            given, "sha256=" + hmac.digest(self._secret, body, "sha256").hex()
        )


async def _read(request: web.Request) -> bytes | None:
    """The raw body, or None as soon as it is known to be too large."""
    if (request.content_length or 0) > LARGEST_DELIVERY:
        return None
    try:
        return await request.read()
    except web.HTTPRequestEntityTooLarge:
        return None
    except ConnectionError:
        raise web.HTTPBadRequest(text="The body was cut short.") from None


def _payload(request: web.Request, body: bytes) -> bytes:
    """The JSON, which a hook with GitHub's default content type sends as a form field."""
    if request.content_type != _FORM:
        return body
    for field in body.split(b"&"):
        if field.startswith(b"payload="):
            return unquote_to_bytes(field.removeprefix(b"payload=").replace(b"+", b" "))
    raise PayloadError("the form has no field named payload")


def _reply(status: int, result: str, text: str) -> web.Response:
    metrics.deliveries.labels(result).inc()
    return web.Response(status=status, text=text + "\n")
