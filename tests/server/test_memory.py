"""A server keeps few rule patterns compiled, and answers as any other process does."""

from collections import deque

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from bot.rules.catalog import load_catalog
from bot.rules.model import RulePattern
from tests.support.server import report


def test_a_limit_on_compiled_patterns_changes_no_answer(catalog, monkeypatch):
    reports = [read_report("训练报错", report(name)) for name in ("evaluator", "gradient-clip", "evaluator")]
    expected = [diagnose(one, catalog).reply for one in reports]
    monkeypatch.setattr(RulePattern, "most_compiled", 3)
    monkeypatch.setattr(RulePattern, "_compiled", deque())
    limited = load_catalog()
    assert [diagnose(one, limited).reply for one in reports] == expected

    patterns = [RulePattern(f"error {number}") for number in range(10)]
    assert all(pattern.regex.search(f"an {pattern}") for pattern in patterns)
    assert ["regex" in vars(pattern) for pattern in patterns] == [False] * 7 + [True] * 3
