"""What all tests share."""

import os

import pytest

from bot.rules.catalog import load_catalog
from tests.support.model import StandInModel
from tests.support.postgres import MISSING, Postgres, find_binaries
from tests.support.standin import StandIn, description


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    wanting = sorted({report.longrepr[2].removeprefix("Skipped: ") for report in skipped})
    if wanting:
        terminalreporter.write_line(f"Skipped for want of: {'; '.join(wanting)}. On Debian, .ci/run gets them all.")


@pytest.fixture(scope="session")
def catalog():
    return load_catalog()


@pytest.fixture
def github():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def configure(github, monkeypatch):
    """Sets the environment, and nothing of the one in which the tests run."""

    def set_variables(kind="app", **variables):
        for name in [name for name in os.environ if name.startswith(("GITHUB_", "TRIAGE_"))]:
            monkeypatch.delenv(name)
        for name, value in (github.environment(kind) | variables).items():
            monkeypatch.setenv(name, value)

    return set_variables


@pytest.fixture
def model():
    with StandInModel() as stand_in:
        yield stand_in


@pytest.fixture
def graphql():
    """For a test that needs the stand-in's GraphQL, which needs GitHub's schema."""
    description.require(description.GRAPHQL_SCHEMA)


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
