"""The browser's part of the manifest flow: a page on loopback that posts to GitHub, and to which GitHub returns."""

import asyncio
import json
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files

import click
from aiohttp import web
from jinja2 import Template

from bot.cli.options import UsageError
from bot.github.errors import GitHubError

# GitHub allows the whole flow an hour.
_PATIENCE = 3600


def register_in_browser(
    *,
    port: int,
    launch: bool,
    target: Callable[[str], str],
    manifest: Callable[[str], object],
    finish: Callable[[str], str],
) -> str:
    """Serve the page until an App is registered, and return what `finish` does.

    `target` gives GitHub's address for a state, and `manifest` the manifest for a redirect address. `finish` takes
    GitHub's code, and returns where the browser goes next.
    """
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UsageError(f"--port: cannot listen on {port}: {error.strerror}") from None
    origin, state = f"http://127.0.0.1:{listener.getsockname()[1]}", secrets.token_urlsafe(16)
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"), autoescape=True)
    page = template.render(target=target(state), manifest=json.dumps(manifest(f"{origin}/created")))
    address = f"{origin}/?state={state}"
    click.echo(f"Open this page in a browser on this machine, and follow it:\n  {address}")
    if launch:
        # A browser that runs in the terminal blocks until it is closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    try:
        return asyncio.run(_Flow(state, page, finish).serve(listener))
    except TimeoutError:
        raise click.ClickException("No App was created within the hour that GitHub allows. Run setup again.") from None


@dataclass
class _Flow:
    """The two routes. Both need the state, so no other page in the browser can read it or slip in an App of its own."""

    state: str
    page: str
    finish: Callable[[str], str]
    outcome: "asyncio.Future[str]" = field(init=False)

    async def serve(self, listener: socket.socket) -> str:
        self.outcome = asyncio.get_running_loop().create_future()
        app = web.Application()
        app.router.add_get("/", self._show_form)
        app.router.add_get("/created", self._take_code)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        try:
            return await asyncio.wait_for(self.outcome, _PATIENCE)
        finally:
            await runner.cleanup()

    async def _show_form(self, request: web.Request) -> web.Response:
        self._check_state(request)
        return web.Response(text=self.page, content_type="text/html")

    async def _take_code(self, request: web.Request) -> web.Response:
        self._check_state(request)
        code = request.query.get("code")
        if not code:
            raise web.HTTPBadRequest(text="GitHub sent no code. Go back, and create the App.")
        try:
            # It blocks the loop, so a second click cannot spend the code meanwhile.
            next_page = self.finish(code)
        except GitHubError as error:
            message = f"GitHub did not hand over the App ({str(error).replace(code, 'CODE')}). Reload to try again."
            click.echo(message, err=True)
            raise web.HTTPBadGateway(text=message) from None
        except click.ClickException as error:
            self.outcome.set_exception(error)
            raise web.HTTPInternalServerError(text=error.message) from None
        self.outcome.set_result(next_page)
        raise web.HTTPSeeOther(next_page)

    def _check_state(self, request: web.Request) -> None:
        given = request.query.get("state", "")
        if not given.isascii() or not secrets.compare_digest(given, self.state):
            raise web.HTTPForbidden(text="Use the address that `paddle-triage setup` printed.")
