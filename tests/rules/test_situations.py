"""The shared situations, and the advice that they rule out."""

import pytest

from bot.report.reader import read_report
from bot.rules.conditions import MatchInput
from bot.rules.situations import Situation, situations


@pytest.mark.parametrize("name", situations())
def test_examples(name):
    def shows(text):
        report = read_report("", text)
        return MatchInput(report, report.signature).is_in(name)

    situation = Situation.model_validate(situations()[name].model_dump(exclude_unset=True))
    assert [text for text in situation.examples.match if not shows(text)] == []
    assert [text for text in situation.examples.no_match if shows(text)] == []
