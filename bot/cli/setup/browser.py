"""The browser's part of the manifest flow: a page on loopback that posts to GitHub, and to which GitHub returns."""

import asyncio
import json
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass

import click
from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from bot.cli.options import UsageError
from bot.cli.pages.templating import page_templates
from bot.cli.pages.wording import Words
from bot.github.errors import GitHubError, Permanent
from bot.github.manifest import app_manifest, registration_url

# GitHub allows the whole flow an hour.
_FLOW_SECONDS = 3600


@dataclass(frozen=True)
class Registration:
    """The App to create. `finish` takes GitHub's code, and returns where the browser goes next."""

    api_url: str
    organization: str | None
    webhook_url: str
    finish: Callable[[str], str]


def register_in_browser(registration: Registration, *, port: int, launch: bool) -> str:
    """Serve the page until an App is registered, and return what `finish` does."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UsageError(f"--port: cannot listen on {port}: {error.strerror}") from None
    flow = _Flow(registration, f"http://127.0.0.1:{listener.getsockname()[1]}")
    click.echo(f"Open this page in a browser on this machine, and follow it:\n  {flow.address}")
    if launch:
        # A browser that runs in the terminal blocks until it is closed.
        threading.Thread(target=webbrowser.open, args=(flow.address,), daemon=True).start()
    try:
        return asyncio.run(flow.serve(listener))
    except TimeoutError:
        raise click.ClickException("No App was created within the hour that GitHub allows. Run setup again.") from None


class _Flow:
    """The two routes. Both need the state, so no other page in the browser can read it or slip in an App of its own."""

    def __init__(self, registration: Registration, origin: str) -> None:
        self._registration = registration
        self._state = secrets.token_urlsafe(16)
        self.address = f"{origin}/?state={self._state}"
        self._template = page_templates(Words("setup", "both")).get_template("setup.html")
        target = registration_url(registration.api_url, registration.organization, self._state)
        self._form = {
            "target": target,
            "sign_in_url": URL(target).with_path("/login"),
            "organization": registration.organization,
            "webhook_url": registration.webhook_url,
            "manifest": json.dumps(app_manifest(registration.webhook_url, f"{origin}/created")),
        }

    async def serve(self, listener: socket.socket) -> str:
        self._outcome: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        app = web.Application(middlewares=[self._check_state])
        app.router.add_get("/", self._show_form)
        app.router.add_get("/created", self._take_code)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        try:
            return await asyncio.wait_for(self._outcome, _FLOW_SECONDS)
        finally:
            await runner.cleanup()

    @web.middleware
    async def _check_state(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.query.get("state", "")
        if not given.isascii() or not secrets.compare_digest(given, self._state):
            return self._page(403, "wrong_state")
        return await handler(request)

    async def _show_form(self, request: web.Request) -> web.Response:
        return self._page(200, with_form=True)

    async def _take_code(self, request: web.Request) -> web.Response:
        code = request.query.get("code")
        if not code:
            return self._page(400, "no_code", with_form=True)
        try:
            # It blocks the loop, so a second click cannot spend the code meanwhile.
            next_page = self._registration.finish(code)
        except GitHubError as error:
            reason = str(error).replace(code, "CODE")
            click.echo(f"GitHub did not hand over the App ({reason}). The page says what to do.", err=True)
            if isinstance(error, Permanent):
                return self._page(502, "spent_code", reason, with_form=True)
            return self._page(502, "try_again", reason)
        except click.ClickException as error:
            self._outcome.set_exception(error)
            return self._page(500, "not_saved")
        self._outcome.set_result(next_page)
        raise web.HTTPSeeOther(next_page)

    def _page(self, status: int, failure: str = "", reason: str = "", *, with_form: bool = False) -> web.Response:
        """`failure` is the key of its words."""
        text = self._template.render(self._form if with_form else {}, failure=failure, reason=reason)
        return web.Response(status=status, text=text, content_type="text/html")
