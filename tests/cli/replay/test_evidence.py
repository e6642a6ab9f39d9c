"""The part of an issue's text that the page shows."""

import pytest

from bot.cli.replay.evidence import excerpt
from bot.report.reader import read_report
from tests.cli.replay.history import crash

ERROR = "RuntimeError: the glyph atlas is sealed"


@pytest.mark.parametrize("before", [0, 20, 40, 60, 300])
@pytest.mark.parametrize("after", [0, 10, 300])
def test_the_error_is_kept_wherever_it_stands(before, after):
    body = "My report\n" + "a line before it\n" * before + crash(ERROR) + "\na line after it" * after
    text = excerpt(body, 800, read_report("It fails", body).signature)
    assert text.startswith("My report")
    assert text.count(ERROR) == 1
    assert len(text) <= 810


def test_with_no_error_the_start_and_the_end_are_kept():
    assert excerpt("start <!-- hint -->\n\n" + "x" * 100 + " end", 12, None) == "start \n…\nxx end"
