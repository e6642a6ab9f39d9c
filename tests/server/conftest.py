"""Fixtures that run the real server against the stand-in GitHub, on either database."""

import shutil
from pathlib import Path

import pytest

from tests.support.forked import ForkedServer
from tests.support.standin import StandIn

DEFAULT_FILE = "paddle-triage.sqlite"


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


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """The file that a server leaves when it has had nothing to do."""
    folder = tmp_path_factory.mktemp("empty")
    with StandIn() as github, ForkedServer(folder, github.environment()) as server:
        assert server.stop() == 0
    return folder / DEFAULT_FILE


@pytest.fixture
def start(launch, empty_database, tmp_path):
    """Starts a server, and waits until it listens. Making a new database would take most of a test's time."""

    def start(*arguments, **settings):
        url = settings.get("DATABASE_URL", f"sqlite:///{DEFAULT_FILE}")
        path = tmp_path / url.removeprefix("sqlite:///")
        if url.startswith("sqlite") and not path.exists():
            shutil.copy(empty_database, path)
        return launch(*arguments, **settings).ready()

    return start
