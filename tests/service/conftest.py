"""Fixtures that run the real server against the stand-in GitHub, on either database."""

import os

import pytest

from tests.service.forked import ForkedServer
from tests.service.postgres import MISSING, Postgres, find_binaries


@pytest.fixture(scope="session")
def postgres():
    binaries = find_binaries()
    if binaries is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(MISSING)
    with Postgres(binaries) as cluster:
        yield cluster


@pytest.fixture
def postgres_url(postgres):
    yield postgres.new_database()
    postgres.start()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/triage.sqlite"


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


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
