"""Which mentions are denied, and which settings are in force."""

import pytest

from bot.report.reader import read_report
from bot.rules.mentions import find_denied, find_undenied, shows_done
from bot.rules.model import RulePattern

THREADS = RulePattern("threads|多线程").regex
SETTING = RulePattern(r"FAST_MODE\W*1").regex


@pytest.mark.parametrize(
    ("text", "is_denied"),
    [
        ("I use threads.", False),
        ("It does not work with threads.", False),
        ("I can't use threads.", False),
        ("我想用多线程加速，结果出错了", False),
        ("I do not use threads.", True),
        ("It won't run, and I do not use threads.", True),
        ("There is no Flask or threads here.", True),
        ("Threads are not involved.", True),
        ("I have not tried threads yet.", True),
        ("I removed the threads.", True),
        ("没有使用多线程", True),
        ("多线程也没开，还是报错", True),
        ("还是报错，还没试过多线程", True),
    ],
)
def test_a_mention_is_denied_or_not(text, is_denied):
    assert bool(find_denied(THREADS, text)) is is_denied
    assert bool(find_undenied(THREADS, text)) is not is_denied


def test_a_later_mention_counts_after_a_denied_one():
    assert find_undenied(THREADS, "I do not use threads in tests. In production there are eight threads.")


@pytest.mark.parametrize(
    ("text", "is_done"),
    [
        ("```\nFAST_MODE=1 python a.py\n```\nRuntimeError: this needs FAST_MODE=1 to run", True),
        ("I run it with FAST_MODE=1.", True),
        ("I have not set FAST_MODE=1.", False),
        ("```\nHint: you can set FAST_MODE=1\n```", False),
        ("It fails.\n\nRuntimeError: this needs FAST_MODE=1 to run", False),
    ],
)
def test_a_setting_is_done_only_where_it_is_in_force(text, is_done):
    assert shows_done(SETTING, read_report("", text)) is is_done
