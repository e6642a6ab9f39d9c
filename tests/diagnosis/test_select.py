"""What is posted unasked, and the reason for what is not."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.diagnosis.related import Fix, RelatedThread
from bot.report.reader import read_report
from tests.support.samples import FIRST

CAUSE = read_report("", FIRST["evaluator"])
CHECKS = read_report("", "RuntimeError: (PreconditionNotMet) Tensor holds no memory.")
NO_TEXT = read_report("Training crashes", "When I start the training, the program crashes with an error.")
UNKNOWN = read_report("Export fails", "It stops with this error:\n```\nKeyError: 'num_seg'\n```")
SWITCHES = {"causes": (CAUSE, "advice"), "general_checks": (CHECKS, "advice"), "asks": (NO_TEXT, "ask")}
ALL = {"withholds_advice": True, "general_checks": "all"}


def thread(**fields):
    return RelatedThread(**{"number": 1, "url": None, "title": "Export fails", "sure": True} | fields)


def labels(diagnosis):
    return [label.name.removeprefix("triage/") for label in diagnosis.labels]


@pytest.mark.parametrize("switch", [*SWITCHES, "links"])
def test_each_switch_holds_back_its_own_kind_alone(catalog, switch):
    options = Options(**ALL | {switch: False})
    for name, (report, what) in SWITCHES.items():
        diagnosis = diagnose(report, catalog, options)
        assert (diagnosis.posted, diagnosis.reason_against(what)) == (
            (False, "switched-off") if name == switch else (True, None)
        )
    assert diagnose(UNKNOWN, catalog, options, [thread()]).posted == (switch != "links")


def test_held_back_advice_keeps_its_findings_and_its_label_and_asks_for_nothing(catalog):
    diagnosis = diagnose(CAUSE, catalog, Options(withholds_advice=True, causes=False))
    assert (diagnosis.outcome, diagnosis.reply, diagnosis.missing) == ("unknown", None, ())
    assert diagnosis.findings[0].rule == "evaluator-not-reset"
    assert labels(diagnosis) == ["tensor-not-initialized", "held-back"]
    assert diagnosis.public()["held_back"] == [{"what": "advice", "reason": "switched-off"}]


@pytest.mark.parametrize("asker", [{"commanded": True, "withholds_advice": True}, {}])
def test_a_person_who_asks_gets_held_back_advice(catalog, asker):
    diagnosis = diagnose(CAUSE, catalog, Options(causes=False, **asker))
    assert "reset(exe)" in diagnosis.reply
    assert (diagnosis.posted, labels(diagnosis)) == (False, ["tensor-not-initialized"])


def test_a_link_is_posted_without_the_advice_that_is_held_back(catalog):
    diagnosis = diagnose(CAUSE, catalog, Options(withholds_advice=True, causes=False), [thread()])
    assert (diagnosis.posted, diagnosis.outcome) == (True, "unknown")
    assert "Issue 1" in diagnosis.reply
    assert "reset(exe)" not in diagnosis.reply


def test_a_muted_rule_gives_no_label(catalog):
    diagnosis = diagnose(CAUSE, catalog, Options(withholds_advice=True, muted_rules={"evaluator-not-reset"}))
    assert (diagnosis.reason_against("advice"), diagnosis.labels) == ("muted", ())


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, None),
        ({"sure": False}, "unsure"),
        ({"unanswered": True, "is_open": True, "same_error": True}, None),
        ({"unanswered": True, "is_open": True}, "no-answer"),
        ({"unanswered": True, "is_open": False, "same_error": True}, "no-answer"),
        ({"unanswered": True, "fix": Fix(url="https://example.com/pull/2", basis="pull_request")}, None),
    ],
)
def test_a_thread_with_no_answer_is_linked_only_as_the_open_report_of_the_same_error(catalog, fields, reason):
    diagnosis = diagnose(UNKNOWN, catalog, related=[thread(**fields)])
    assert [held.reason for held in diagnosis.held_back] == ([reason] if reason else [])
    assert diagnosis.posted == (reason is None)


def test_a_held_back_ask_is_made_on_command_without_its_label(catalog):
    diagnosis = diagnose(NO_TEXT, catalog, Options(asks=False, commanded=True, already_said="ask"))
    assert (diagnosis.outcome, diagnosis.labels) == ("ask", ())
