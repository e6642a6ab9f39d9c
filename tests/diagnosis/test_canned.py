"""The answer of a rule that a maintainer has named."""

import re

from bot.diagnosis.model import Options
from bot.diagnosis.reply.canned import canned_diagnosis
from bot.report.reader import read_report


def answer(catalog, rule, language="en", body=""):
    return canned_diagnosis(rule, read_report("Help", body), catalog, Options(language=language)).reply


def paragraphs_of(reply):
    """Those between the heading and the footer."""
    return reply.split("\n\n")[1:-1]


def test_every_rule_answers_an_issue_that_says_nothing(catalog):
    report = read_report("Help", "")
    for rule in catalog.paths:
        reply = canned_diagnosis(rule, report, catalog, Options(language="both")).reply
        assert not re.search(r"\{\{|\{%", reply), rule
        chinese, english = map(paragraphs_of, reply.split("\n\n---\n\n"))
        assert len(chinese) == len(english) >= 2, rule  # The advice, and then the cause or the family.
        assert english[-1].startswith("Cause: ") == (rule not in catalog.families), rule
        lines = re.sub(r"(?s)```.*?```|原因：|\[依据\]", "", "\n".join(chinese)).splitlines()
        assert [line for line in lines if line.strip() and not re.search("[一-鿿]", line)] == [], rule


def test_what_the_report_gives_is_filled_in_and_the_rest_is_a_gap(catalog):
    reply = answer(catalog, "cudnn-8-with-cuda-10", body="CUDA 10.2")
    assert "CUDA `10.2`" in reply
    assert "cuDNN `…`" in reply
