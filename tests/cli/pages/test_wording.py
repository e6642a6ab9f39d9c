"""The pages' words and figures."""

import tomllib
from importlib.resources import files
from string import Formatter

import pytest

from bot.cli.pages.wording import percentages


def blanks(phrase):
    """Chinese has no plural ending."""
    return {name for _, name, _, _ in Formatter().parse(phrase)} - {None, "s"}


def test_every_phrase_is_in_both_languages_with_the_same_blanks():
    paths = list(files("bot.cli.pages").joinpath("words").iterdir())
    assert paths
    for path in paths:
        for key, phrase in tomllib.loads(path.read_text(encoding="utf-8")).items():
            assert blanks(phrase["zh"]) == blanks(phrase["en"]), key


@pytest.mark.parametrize(
    ("counts", "shares"),
    [
        ([1, 1, 1], ["34%", "33%", "33%"]),
        ([25, 7, 7, 81], ["21%", "6%", "6%", "67%"]),
        ([1, 0, 999], ["<1%", "0%", ">99%"]),
        ([0, 5], ["0%", "100%"]),
        ([0, 0], ["0%", "0%"]),
    ],
)
def test_shares_add_up_and_are_none_or_all_only_if_exact(counts, shares):
    assert list(percentages(dict(enumerate(counts))).values()) == shares
