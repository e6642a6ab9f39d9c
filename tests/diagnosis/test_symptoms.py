"""Families that fire on a symptom or on facts, through a team's folder."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from bot.rules.catalog import RuleError, load_catalog

COMPLAINT = "With paddlepaddle 2.6.2 the widget turns purple. Why?"
UNKNOWN_ERROR = '\n```\nTraceback (most recent call last):\n  File "a.py", line 1, in <module>\nKeyError: 7\n```'
EXAMPLES = f'examples = {{ match = ["{COMPLAINT}"], no_match = ["Hello"] }}\n'
TITLE = 'title = { en = "The widget is purple", zh = "控件变紫" }\n'
SYMPTOM = 'fires_on = "symptom"\nwhen.prose = "turns purple"\n'
FACTS = 'fires_on = "facts"\nwhen.paddle = "<3"\n'
CAUSE = """
summary = "An old palette"
evidence = "inferred"
cause = { en = "the palette is old.", zh = "调色板太旧。" }
when.paddle = "<3"
steps = [{ en = "Repaint it.", zh = "重新上色。" }]
"""


def catalog_with(folder, family):
    (folder / "purple").mkdir()
    (folder / "purple/family.toml").write_text(TITLE + family + EXAMPLES, encoding="utf-8")
    (folder / "purple/old-palette.toml").write_text(CAUSE + EXAMPLES, encoding="utf-8")
    return load_catalog(folder)


@pytest.fixture(scope="module")
def symptom(tmp_path_factory):
    return catalog_with(tmp_path_factory.mktemp("rules"), SYMPTOM)


def run(catalog, text, **options):
    return diagnose(read_report("", text), catalog, Options(language="en", **options))


def test_a_symptom_with_its_facts_is_answered_and_stays_no_failure(symptom):
    result = run(symptom, COMPLAINT).public()
    assert result["findings"] == [{"rule": "old-palette", "family": "purple"}]
    assert (result["kind"], result["signature"], result["missing"]) == ("other", None, [])
    assert result["reply"].startswith("**This may help**\n\nRepaint it.\n\nPossible cause: The palette is old.")
    assert "paste" not in result["reply"]


@pytest.mark.parametrize(
    "text",
    [
        "The widget turns purple. Why?",
        "With paddlepaddle 3.2.0 the widget turns purple. Why?",
        "With paddlepaddle 2.6.2 the widget is green. Why?",
        COMPLAINT + UNKNOWN_ERROR,
    ],
    ids=["no facts", "other facts", "no symptom", "an error's text"],
)
def test_a_symptom_needs_its_words_and_a_cause_and_no_error(symptom, text):
    assert run(symptom, text).findings == ()


def test_a_known_error_wins(symptom):
    diagnosis = run(symptom, f"{COMPLAINT}\n```\nSegmentation fault (core dumped)\n```")
    assert diagnosis.findings[0].family == "segmentation-fault"


@pytest.mark.parametrize("rule", ["purple", "old-palette"])
def test_a_symptom_can_be_switched_off(symptom, rule):
    assert run(symptom, COMPLAINT, disabled_rules=frozenset({rule})).reply is None


def test_a_failure_that_is_only_described_is_still_asked_for_its_error(symptom):
    diagnosis = run(symptom, f"{COMPLAINT} Then it crashes with an error.")
    assert (diagnosis.outcome, diagnosis.report.kind) == ("answer", "failure")
    assert "please paste it as text" in diagnosis.reply


def test_facts_alone_answer_an_unknown_error_but_not_a_question(tmp_path):
    catalog = catalog_with(tmp_path, FACTS)
    diagnosis = run(catalog, "paddlepaddle 2.6.2" + UNKNOWN_ERROR)
    assert diagnosis.reply.startswith("**This may help**\n\nRepaint it.")
    assert diagnosis.report.signature.exception == "KeyError"
    assert run(catalog, "How do I paint a widget with paddlepaddle 2.6.2?").findings == ()


@pytest.mark.parametrize(
    ("family", "problem"),
    [
        ('fires_on = "symptom"\nwhen.paddle = "<3"\n', "needs the words"),
        ('fires_on = "facts"\nwhen.error = "purple"\n', "no `when` may have an `error`"),
        ('when.error = "purple"\n', "checks.*at least one check"),
        ('fires_on = "mood"\nwhen.prose = "purple"\n', "fires_on"),
    ],
)
def test_a_family_whose_conditions_do_not_suit_its_trigger_is_refused(tmp_path, family, problem):
    with pytest.raises(RuleError, match=rf"family\.toml.*{problem}"):
        catalog_with(tmp_path, family)
