"""What the tests of the rule tools share."""

import shutil

import pytest

from bot.base import RESPONSES


@pytest.fixture
def few_rules(tmp_path_factory, monkeypatch):
    """Ship two families only, since `rules check` runs every shipped example and tests/rules already does."""
    shipped = tmp_path_factory.mktemp("shipped")
    for family in ("cublas-failure", "cudnn-failure"):
        (shipped / family).mkdir(parents=True)
        shutil.copy(RESPONSES / "rules" / family / "family.toml", shipped / family)
    monkeypatch.setattr("bot.rules.catalog.BUILT_IN", shipped)
    return shipped
