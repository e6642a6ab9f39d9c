"""`paddle-triage serve`: the webhook server."""

import logging
import os
import socket
from pathlib import Path

import click

from bot.cli.options import UsageError, responses_option

# Of IPv6 and IPv4 both: platforms differ in which they route.
_EVERY_ADDRESS = "::"


@click.command("serve")
@responses_option
def command(responses: Path | None) -> None:
    """Answer GitHub's webhook deliveries.

    Serves POST /webhook, GET /healthz and GET /metrics on HOST and PORT (127.0.0.1:8080). Needs GITHUB_WEBHOOK_SECRET,
    and either GITHUB_TOKEN or GITHUB_APP_ID with GITHUB_PRIVATE_KEY. `paddle-triage check` tests the settings.
    """
    from bot.github.settings import SettingsError, load_settings
    from bot.rules.catalog import RuleError, load_catalog
    from bot.server.app import serve
    from bot.server.settings import ServiceSettings
    from bot.server.storage.database import DatabaseError

    _log_to_stderr()
    try:
        settings = load_settings(ServiceSettings)
        catalog = load_catalog(responses)
        catalog.verify()
        serve(settings, catalog, _bind(settings.host, settings.port))
    except (SettingsError, RuleError) as error:
        raise UsageError(str(error)) from error
    except DatabaseError as error:
        raise UsageError(f"DATABASE_URL: {error}") from error
    logging.shutdown()
    # A normal exit would wait for any thread that is stuck on GitHub or the database. Its job is stored.
    os._exit(0)


def _log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("bot").setLevel(logging.INFO)


def _bind(host: str, port: int) -> socket.socket:
    """Listen before anything else starts: a port in use is then a clean refusal, and early deliveries wait."""
    if host == _EVERY_ADDRESS and not socket.has_dualstack_ipv6():
        host = "0.0.0.0"
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=512, dualstack_ipv6=host == _EVERY_ADDRESS)
    except (OSError, TypeError) as error:
        raise UsageError(f"HOST and PORT: cannot listen on {host}:{port}: {error}") from error
