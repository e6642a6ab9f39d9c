"""What real Paddle printed in the lab gets its cause, and only causes proved there say `reproduced`."""

import re

import pytest

from bot.report.reader import read_report
from bot.rules.releases import paddle_readings
from tools.lab.case import RECORDINGS, all_cases
from tools.lab.environments import RELEASES
from tools.lab.recording import neutral
from tools.lab.verdict import first_rule

CASES = all_cases()
# A case with no recording fails one test below, not each of them.
RECORDED = [case for case in CASES if case.recording.exists()]
each_case = pytest.mark.parametrize("case", RECORDED, ids=lambda case: case.name)


@pytest.fixture(scope="module")
def reproduced(catalog):
    causes = (item for family in catalog.causes.values() for item in family.items())
    return {name for name, cause in causes if cause.evidence == "reproduced"}


def recording(case):
    return case.recording.read_text(encoding="utf-8")


@each_case
def test_a_recording_gets_its_cause_first(case, catalog):
    assert first_rule(recording(case), catalog) == case.cause


@each_case
def test_a_deduced_version_allows_the_release_that_ran(case):
    allowed = [str(version) for version in paddle_readings(read_report("", recording(case)))]
    assert not allowed or RELEASES[case.release].paddle in allowed


@each_case
def test_a_recording_tells_nothing_of_the_machine(case):
    text = recording(case)
    assert neutral(text, {}) == text
    # /paddle is where the wheels were built.
    folders = re.findall(r'File "(/[^"]+)"', text)
    assert [path for path in folders if not path.startswith(("/home/user/", "/usr/lib/", "/paddle/"))] == []
    assert ".cache/lab" not in text


def test_each_case_has_a_recording_and_each_recording_a_case():
    assert {path.name for path in RECORDINGS.iterdir()} == {case.recording.name for case in CASES}


def test_just_the_causes_with_a_case_say_reproduced(reproduced, catalog):
    # A case that is named after a family proves one of its checks.
    assert reproduced == {case.cause for case in CASES} - catalog.families.keys()


def test_enough_causes_are_reproduced(reproduced):
    assert len(reproduced) >= 25
    assert {"gradient-clip", "reader-exhausted", "input-not-fed"} <= reproduced
