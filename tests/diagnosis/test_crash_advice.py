"""The advice for a crash is the one that the lab proves: Paddle switches `-X faulthandler` off as it is imported."""

import runpy

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from tools.lab.case import SCRIPTS

PROVED_LINE = runpy.run_path(SCRIPTS / "segmentation-fault.py")["ADVISED_LINE"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "text",
    [
        "Segmentation fault (core dumped)",
        "My CPU has AVX2.\n\nIllegal instruction (core dumped)",
        "It crashes.",
        "I tried python -X faulthandler, and it still prints no stack.\n\nSegmentation fault (core dumped)",
    ],
)
def test_a_crash_gets_the_line_that_prints_the_stack(catalog, text, language):
    assert f"`{PROVED_LINE}`" in diagnose(read_report("", text), catalog, Options(language=language)).reply


def test_the_line_is_not_given_to_someone_who_has_it(catalog):
    report = read_report("", f"```\n{PROVED_LINE}\n```\n\nSegmentation fault (core dumped)")
    assert "faulthandler" not in diagnose(report, catalog).reply
