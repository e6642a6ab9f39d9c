"""Serves files on loopback."""

import pytest

from tests.attachments.host import Host


@pytest.fixture
def host():
    with Host() as host:
        yield host


@pytest.fixture
def other_host():
    with Host() as host:
        yield host
