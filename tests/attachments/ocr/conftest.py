"""Skips the tests that need the models where those are missing, except in CI."""

import os

import pytest

from bot.attachments.ocr.ocr import Ocr
from tools.screenshots.needs import missing

_NEED_NOTHING = {
    "test_layout",
    "test_corrections",
    "test_pictures",
    "test_output",
}


class _Unavailable(pytest.Module):
    """A module that could not even be imported."""

    def collect(self):
        if os.environ.get("CI") == "true":
            raise self.CollectError(missing())
        pytest.skip(missing(), allow_module_level=True)


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.stem not in _NEED_NOTHING and missing():
        return _Unavailable.from_parent(parent, path=module_path)
    return None


@pytest.fixture(scope="session")
def ocr():
    with Ocr() as ocr:
        yield ocr
