"""Every entry of `facts.toml` reads its own examples."""

import pytest

from bot.patterns import contains
from bot.report.environment.mentions import find_mentions
from bot.report.environment.patterns import fact_patterns, grammar
from bot.report.text.lines import read_lines
from bot.report.words import with_grammar


@pytest.mark.parametrize(("fact", "entry"), fact_patterns().values(), ids=fact_patterns())
def test_an_entry_reads_its_examples(fact, entry):
    for example in entry.examples:
        mentions = find_mentions(read_lines(example), is_own_run=True)[fact]
        assert (entry.value or entry.examples[example]) in {mention.value for mention in mentions}, example
    for source in entry.patterns:
        assert any(contains(with_grammar(source, grammar()), text.replace("\n", " ")) for text in entry.examples), (
            source
        )
