"""Every wording of a fact reads its own example."""

import pytest

from bot.patterns import pattern
from bot.report.environment.mentions import find_mentions
from bot.report.environment.patterns import fact_patterns
from bot.report.text.lines import read_lines

WORDINGS = [
    pytest.param(fact_pattern, wording, id=f"{fact_pattern.fact}: {wording.name}")
    for fact_pattern in fact_patterns()
    for wording in fact_pattern.wordings
]


@pytest.mark.parametrize(("fact_pattern", "wording"), WORDINGS)
def test_a_wording_reads_its_example(fact_pattern, wording):
    assert pattern(wording.source).search(wording.example.replace("\n", " "))
    mentions = find_mentions(read_lines(wording.example))[fact_pattern.fact]
    assert (wording.reads or fact_pattern.value) in {mention.value for mention in mentions}
