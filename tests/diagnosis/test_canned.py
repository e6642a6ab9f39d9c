"""The answer of a rule that a maintainer has named."""

import re

import pytest

from bot.diagnosis.advice import render_text
from bot.diagnosis.blanks import lettered, with_blanks
from bot.diagnosis.canned import canned_diagnosis
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from bot.rules.model import Text


def answer(catalog, rule, language="en", body=""):
    return canned_diagnosis(rule, read_report("Help", body), catalog, Options(language=language)).reply


def paragraphs_of(reply):
    """Those between the title and the footer, without the note on letters."""
    return [part for part in reply.split("\n\n")[1:-1] if not part.startswith(("For `X`", "上文用"))]


def test_every_rule_answers_an_issue_that_says_nothing(catalog):
    report = read_report("Help", "")
    for rule in catalog.paths:
        reply = canned_diagnosis(rule, report, catalog, Options(language="both")).reply
        assert not re.search(r"[⟦⟧]|\{\{|\{%", reply), rule
        chinese, english = map(paragraphs_of, reply.split("\n\n---\n\n"))
        assert len(chinese) == len(english) >= 2, rule  # The cause or a lead-in, and then the advice.
        assert english[0].startswith("Cause: ") == (rule not in catalog.families), rule
        lines = re.sub(r"(?s)```.*?```|原因：|\[依据\]", "", "\n".join(chinese)).splitlines()
        assert [line for line in lines if line.strip() and not re.search("[一-鿿]", line)] == [], rule


def test_letters_stand_for_what_the_report_lacks(catalog):
    assert "`X`" in answer(catalog, "ocr-argument-twice")
    assert "去掉 `X`，只保留 `Y`。" in answer(catalog, "ocr-argument-twice", "zh")


def test_what_the_report_gives_is_filled_in(catalog):
    reply = answer(catalog, "cudnn-8-with-cuda-10", body="CUDA 10.2")
    assert "CUDA `10.2`" in reply
    assert "cuDNN `X`" in reply


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("{{ 'np.' ~ alias }} is gone", "`np.X` is gone"),
        ("{{ one }}, {{ other }}, {{ one }}", "`X`, `Y`, `X`"),
        ("at least {{ oldest | int / 10 }}", "at least `X`"),
        ("the card (capability {{ capability }}) needs {{ cuda }}", "the card needs `X`"),
        ("{% if count %}{{ count }} cards{% else %}{{ name }}{% endif %}", "`X`"),
    ],
)
def test_blanks(source, written):
    (text,), _ = lettered([render_text(with_blanks(Text(en=source, zh=source), {}), {})])
    assert text.en == written
