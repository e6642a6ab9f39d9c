"""No text crashes the bot, and the way in which a log was pasted does not change its diagnosis."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from bot.report.text.cleanup import MAX_CHARACTERS
from tests.support.samples import FIRST, LOGS, cases

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud800\udfff\r\n\x1b`>[(<"))
PIECES = st.sampled_from(
    ["\n", "\n\n", "```", "> ", "### ", 'File "', '", line 3, in ', "Error: ", "ValueError: ", "[Hint: ", "<!--", "，"]
)
REPORTS = [case["body"] for case in cases() if case["body"]] + list(FIRST.values())


@st.composite
def mangled(draw):
    text = draw(st.sampled_from(REPORTS))
    for _ in range(draw(st.integers(1, 6))):
        start, end = sorted(draw(st.integers(0, len(text))) for _ in range(2))
        middle = text[start:end]
        changed = ["", middle * 2, " ".join(middle.split()), middle.upper(), draw(PIECES) + middle, draw(ANY_TEXT)]
        text = text[:start] + draw(st.sampled_from(changed)) + text[end:]
    return text


def assert_sound(report, catalog):
    diagnosis = diagnose(report, catalog, Options(commanded=True))
    assert "<!--" not in diagnosis.reply
    assert json.dumps(diagnosis.public(), ensure_ascii=False).encode()
    assert diagnosis.report.signature is None or len(diagnosis.report.signature.message) <= 300


@seeded
@given(ANY_TEXT, st.lists(ANY_TEXT | PIECES).map("".join), st.lists(ANY_TEXT, max_size=2), st.none() | ANY_TEXT)
def test_arbitrary_unicode(catalog, title, body, comments, log):
    assert_sound(read_report(title, body, comments, log=log, screenshots=comments), catalog)


@seeded
@given(mangled())
def test_mangled_reports(catalog, text):
    assert_sound(read_report(text[:80], text), catalog)


def each_line(change):
    return lambda text: "\n".join(change(line) for line in text.split("\n"))


PASTINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "quoted": each_line(lambda line: f"> {line}"),
    "quoted twice": each_line(lambda line: f"> > {line}"),
    "fenced": lambda text: f"```\n{text}\n```",
    "fence left open": lambda text: f"```shell\n{text}",
    "folded": lambda text: f"<details><summary>log</summary>\n\n```\n{text}\n```\n</details>",
    "time stamps": each_line(lambda line: f"2025-03-01T08:15:42.1234567Z {line}"),
    "bracketed time stamps": each_line(lambda line: f"[2025-03-01 08:15:42,120] {line}"),
    "a worker's gutter": each_line(lambda line: f"[rank0]: {line}"),
    "colour codes": each_line(lambda line: f"\x1b[31m{line}\x1b[0m"),
    "trailing spaces": each_line(lambda line: f"{line}  "),
    "another home": lambda text: text.replace("/home/user/", "/home/李四/work 2/"),
}


def essence(text, catalog):
    result = diagnose(read_report("", text), catalog).public()
    signature = result["signature"]
    keys = ("environment", "deduced_paddle_version", "findings", "labels", "language")
    return [result[key] for key in keys], [signature[key] for key in ("exception", "operator", "fingerprint")]


@pytest.mark.parametrize("pasting", PASTINGS)
def test_pasting_leaves_the_diagnosis_alone(catalog, pasting):
    texts = FIRST | LOGS
    changed = {name: essence(PASTINGS[pasting](text), catalog) for name, text in texts.items()}
    assert changed == {name: essence(text, catalog) for name, text in texts.items()}


@pytest.mark.parametrize("filler", ["step 1 loss 0.5 " * 8 + "\n", "\n"])
def test_of_a_very_long_text_the_start_and_the_end_are_read(filler):
    report = read_report("", "paddle 2.6.1\n" + filler * (2 * MAX_CHARACTERS // len(filler)) + "KeyError: 'a'")
    assert (report.truncated, report.environment.paddle_version, report.signature.message) == (True, "2.6.1", "'a'")
