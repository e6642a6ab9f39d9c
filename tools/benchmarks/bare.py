"""The yardstick for the webhook: checks the signature and parses the JSON, and on /stored syncs one row to SQLite."""

import hmac
import json
import os
import socket
import sqlite3

from aiohttp import web


def main():
    secret = os.environ["GITHUB_WEBHOOK_SECRET"].encode()
    database = sqlite3.connect("bare.sqlite", isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE jobs (repository, number)"
    )

    async def receive(request):
        body = await request.read()
        signature = "sha256=" + hmac.digest(secret, body, "sha256").hex()
        if not hmac.compare_digest(signature, request.headers["X-Hub-Signature-256"]):
            return web.Response(status=401)
        payload = json.loads(body)
        if request.path == "/stored":
            database.execute(
                "INSERT INTO jobs VALUES (?, ?)", (payload["repository"]["id"], payload["issue"]["number"])
            )
        return web.Response(status=202)

    app = web.Application()
    app.router.add_post("/{kind}", receive)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, access_log=None, print=None)


if __name__ == "__main__":
    main()
