"""Fixtures that run the real server against the stand-in GitHub, on either database."""

from pathlib import Path

import pytest

from tests.support.forked import ForkedServer


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """All that is in this folder starts a server or a database."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def repo(github):
    return github.repository("PaddlePaddle/Paddle")


@pytest.fixture
def launch(github, tmp_path):
    """Launches a server, and does not wait for it. A failing test shows the logs of all that it launched."""
    servers = []

    def launch(*arguments, credentials="app", **settings):
        settings = github.environment(credentials) | {"TRIAGE_RETRY_SECONDS": 0.05} | settings
        servers.append(ForkedServer(tmp_path, settings, *arguments))
        return servers[-1]

    yield launch
    for server in servers:
        server.kill()
        print(server.log)


@pytest.fixture
def start(launch):
    """Starts a server, and waits until it listens."""
    return lambda *arguments, **settings: launch(*arguments, **settings).ready()
