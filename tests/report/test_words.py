"""Each word list and error format matches its own examples."""

import pytest

from bot.patterns import contains
from bot.report.errors.formats import ERROR_FORMATS, MAX_RANKS, SUMMARIES
from bot.report.errors.starts import find_error_start
from bot.report.words import load_entries

WORD_LISTS = ["prose", "categories", "weighing", "claims", "replies", "comments", "generic_errors"]


def missed(source, examples):
    return [example for example in examples if not contains(source, example)]


@pytest.mark.parametrize("name", WORD_LISTS)
def test_a_word_list_matches_its_examples(name):
    entries = [entry for entries in load_entries(f"reading/{name}.toml").values() for entry in entries.values()]
    assert [example for entry in entries for example in missed(f"(?i:{entry.pattern})", entry.examples)] == []


def test_rank_limits_and_summaries_match_their_examples():
    assert [example for entry in MAX_RANKS.values() for example in missed(entry.source, entry.examples)] == []
    assert [example for entry in SUMMARIES.values() for example in missed(entry.pattern, entry.examples)] == []


@pytest.mark.parametrize("name", ERROR_FORMATS)
def test_a_format_reads_its_examples_and_no_earlier_one_does(name):
    starts = {example: find_error_start(example) for example in ERROR_FORMATS[name].examples}
    assert {example: start and start.format for example, start in starts.items()} == dict.fromkeys(starts, name)
