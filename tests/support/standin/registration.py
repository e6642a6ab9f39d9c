"""Registering the App from a manifest: the form on the web site, and the two API calls that follow."""

import json
import re
import secrets
from urllib.parse import parse_qs

from aiohttp import web
from yarl import URL

from tests.support.standin.routes import Refused, route

FORM = re.compile(r"(/organizations/[^/]+)?/settings/apps/new")


class Registration:
    def __init__(self, github):
        self.github, self.manifest, self.code, self.secret = github, None, None, github.SECRET

    def submit(self, request, raw):
        """The person presses Create at once."""
        self.manifest, self.code = json.loads(parse_qs(raw.decode())["manifest"][0]), secrets.token_hex(20)
        if "url" not in self.manifest or "url" not in self.manifest["hook_attributes"]:
            return web.Response(status=422, text="Invalid GitHub App configuration")
        self.github.permissions = self.manifest["default_permissions"]
        self.github.events = self.manifest["default_events"]
        back = URL(self.manifest["redirect_url"]).update_query(code=self.code, **request.query)
        return web.Response(status=302, headers={"Location": str(back)})


@route("POST", "/app-manifests/{code}/conversions")
def convert(call, json):
    registration = call.github.registration
    if call.parts["code"] != registration.code:
        raise Refused(404, "Not Found")
    registration.code = None
    credentials = {"client_id": "Iv1.standin", "client_secret": "unused", "webhook_secret": registration.secret}
    return 201, json.app() | credentials | {"pem": call.github.environment("app")["GITHUB_PRIVATE_KEY"]}


@route("PATCH", "/app/hook/config")
def configure_hook(call, json):
    registration = call.github.registration
    registration.secret = call.body["secret"]
    return 200, {"url": registration.manifest["hook_attributes"]["url"], "content_type": "json", "secret": "********"}
