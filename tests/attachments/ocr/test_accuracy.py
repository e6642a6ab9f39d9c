"""A few of the pictures that `python -m tools.screenshots.accuracy` measures, and the command line on pictures."""

import json
import subprocess
import sys

import pytest

from bot.rules.catalog import load_catalog
from tests.attachments.ocr.screens import LOG, receipt
from tools.screenshots.accuracy import compare
from tools.screenshots.drawing import Style, draw
from tools.screenshots.samples import named_samples

pytestmark = pytest.mark.slow

NAMES = [
    "fluid-removed-3.3.1",
    "half-precision-on-cpu-2.6.2",
    "lab-1.8.5-missing-model",
    "lab-2.6.2-dtype",
    "lab-3.3.1-gpu-on-cpu-build",
    "startup-not-run-3.3.1",
]


@pytest.fixture(scope="module")
def drawn():
    return named_samples(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_picture_gets_the_finding_that_its_text_gets(ocr, drawn, name):
    expected, found = compare(drawn[name], ocr.read(drawn[name].picture()).text, load_catalog())
    assert found.rule == expected.rule


def diagnose(*arguments):
    return subprocess.run([sys.executable, "-m", "bot", "diagnose", *arguments], capture_output=True, text=True)


def test_the_command_line_answers_a_picture_as_it_does_text(tmp_path):
    files = [tmp_path / name for name in ("log.txt", "shot.png", "a JPEG.png", "截图.webp", "receipt.png")]
    files[0].write_text(LOG)
    for file, format in zip(files[1:4], ("PNG", "JPEG", "WEBP"), strict=True):
        file.write_bytes(draw(LOG, Style(format=format)))
    receipt().save(files[4])
    text, *pictures, no_log = map(json.loads, diagnose("--json", "--lang", "en", *files).stdout.splitlines())
    assert text["findings"][0]["family"] == "tensor-not-initialized"
    assert [picture["findings"] for picture in pictures] == [text["findings"]] * 3
    assert all("screenshot" in picture["reply"] for picture in pictures)
    assert no_log["findings"] == []


@pytest.mark.parametrize(
    ("data", "problem"), [(draw(LOG)[:500], "truncated"), (b"<html>", "not a PNG")], ids=["cut", "page"]
)
def test_the_command_line_names_a_bad_picture(tmp_path, data, problem):
    (tmp_path / "shot.png").write_bytes(data)
    result = diagnose(tmp_path / "shot.png")
    assert result.returncode == 2
    assert "shot.png" in result.stderr
    assert problem in result.stderr
