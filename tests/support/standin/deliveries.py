"""Signed webhook deliveries, as GitHub would send them."""

import hmac
import json
import uuid
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

import requests


@dataclass(frozen=True)
class Delivery:
    event: str
    payload: dict
    secret: str = field(repr=False)
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))
    form: bool = False

    @property
    def body(self):
        text = json.dumps(self.payload, ensure_ascii=False).encode(errors="backslashreplace")
        return urlencode({"payload": text}).encode() if self.form else text

    @property
    def headers(self):
        return {
            "Content-Type": "application/x-www-form-urlencoded" if self.form else "application/json",
            "User-Agent": "GitHub-Hookshot/stand-in",
            "X-GitHub-Hook-ID": "1",
            "X-GitHub-Hook-Installation-Target-ID": str(self.payload["repository"]["id"]),
            "X-GitHub-Hook-Installation-Target-Type": "repository",
            "X-GitHub-Event": self.event,
            "X-GitHub-Delivery": self.guid,
            "X-Hub-Signature-256": "sha256=" + hmac.new(self.secret.encode(), self.body, "sha256").hexdigest(),
        }

    def as_form(self):
        return replace(self, form=True)

    def send(self, url):
        """The status of the reply, which GitHub awaits for 10 s."""
        return requests.post(url, data=self.body, headers=self.headers, timeout=10).status_code
