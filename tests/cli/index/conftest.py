"""A repository, a database, and the commands on them."""

import pytest

from tests.support.indexed import Commands


@pytest.fixture
def repo(github):
    return github.repository("acme/ocr")


@pytest.fixture
def commands(github, sqlite_url, tmp_path):
    return Commands(github, sqlite_url, tmp_path)
