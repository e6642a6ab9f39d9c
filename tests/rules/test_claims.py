"""Which mentions describe the failing run, and which steps count as taken."""

import pytest

from bot.report.reader import read_report
from bot.rules.claims import find_claim, find_denial, find_undenied, says_tried, shows_done
from bot.rules.model import RulePattern

THREADS = RulePattern("threads|多线程").regex
SETTING = RulePattern(r"FAST_MODE\W*1").regex


def report_of(text, error="KeyError: 'a'"):
    return read_report("", f"{text}\n\n{error}")


@pytest.mark.parametrize(
    "text",
    [
        "I use threads.",
        "It does not work with threads.",
        "I can't use threads.",
        "Without threads it works.",
        "With one process it works, but with threads it fails.",
        "With threads the first call works.",
        "I do not use threads in tests. In production there are eight threads.",
        "我想用多线程加速，结果出错了",
        "不用多线程就正常",
        "多线程下不正常",
        "```\nWARNING: no threads left\n```",
    ],
)
def test_a_mention_of_the_failing_run_counts(text):
    report = report_of(text)
    assert find_claim(THREADS, report.text, report)


@pytest.mark.parametrize(
    "text",
    [
        "I do not use threads.",
        "There is no Flask or threads here.",
        "Threads are not involved.",
        "Could it be threads?",
        "We plan to add threads.",
        "A colleague has the same with threads.",
        "I removed the threads.",
        "My other service with threads works fine.",
        "With threads, it works.",
        "没有使用多线程",
        "多线程也没开",
        "是不是多线程的问题？",
        "另一台机器上多线程是正常的",
        "```\n# pool.threads = 4\n```",
    ],
)
def test_a_denial_a_guess_or_an_aside_does_not_count(text):
    report = report_of(text)
    assert THREADS.search(report.text)
    assert find_claim(THREADS, report.text, report) is None


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("```\nFAST_MODE=1 python a.py\n```", True),
        ("I run it with FAST_MODE=1.", True),
        ("I have not set FAST_MODE=1.", False),
        ("Should I set FAST_MODE=1?", False),
        ("```\nHint: you can set FAST_MODE=1\n```", False),
        ("```\n# os.environ['FAST_MODE'] = '1'\n```", False),
    ],
)
def test_a_setting_is_done_only_where_it_is_in_force(text, done):
    assert shows_done(SETTING, report_of(text)) is done


def test_an_error_that_names_its_cure_does_not_show_it_done():
    assert not shows_done(SETTING, report_of("It fails.", "RuntimeError: this needs FAST_MODE=1 to run"))


@pytest.mark.parametrize(
    ("text", "tried"),
    [
        ("It still does not work with threads.", True),
        ("I have not tried threads yet.", False),
        ("I disabled the threads.", True),
        ("I have not disabled the threads.", False),
        ("I cannot use threads here.", True),
        ("I use threads.", False),
        ("It still fails, should I use threads", False),
        ("多线程也试过了", True),
        ("还是报错，还没试过多线程", False),
    ],
)
def test_tried(text, tried):
    assert says_tried(THREADS, report_of(text)) is tried


@pytest.mark.parametrize("text", ["I set FAST_MODE to 1.", "`FAST_MODE` is already 1", "FAST_MODE 已经设为 1"])
def test_a_setting_may_be_spelled_out(text):
    assert shows_done(SETTING, report_of(text))


@pytest.mark.parametrize(("value", "tried"), [("=False", True), ("=True", False), (" set to True", False)])
def test_the_opposite_of_a_step_is_not_the_step(value, tried):
    report = report_of(f"I already tried use_amp{value}.")
    assert says_tried(RulePattern("use_amp").regex, report, "Pass `use_amp=False`.") is tried


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("I do not use threads.", True),
        ("没用过多线程", True),
        ("Without threads it works.", False),
        ("Is it threads?", False),
    ],
)
def test_a_match_is_either_denied_or_not(text, denied):
    assert bool(find_denial(THREADS, text)) is denied
    assert bool(find_undenied(THREADS, text)) is not denied


@pytest.mark.parametrize("text", ["It still fails with FAST_MODE=True.", 'FAST_MODE="on" 已经试过了'])
def test_a_sentence_that_holds_code_is_the_reporters(text):
    assert says_tried(RulePattern("FAST_MODE").regex, report_of(text))
