"""The helpers over RE2 agree with the standard library, whatever the characters."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.patterns import Scanner, replace_all, split


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text("ab，错😀\n"), st.sampled_from(["a+", "错|😀b", "[^a]", "(?m)^，"]))
def test_splitting_and_replacing(text, source):
    assert split(source, text) == re.split(source, text)
    assert replace_all(source, text, "误") == re.sub(source, "误", text)


def test_an_empty_match_replaces_nothing():
    assert replace_all("a*", "错a误", "-") == "错-误"


@pytest.mark.parametrize("count", [10, 50])
def test_a_scanner_names_its_matches_in_the_order_given(count):
    scanner = Scanner({f"word {number}": rf"(?i)\bword{number}\b" for number in range(count)})
    assert scanner.names("WORD7 和 word2") == ["word 2", "word 7"]
    assert scanner.names("none") == []
