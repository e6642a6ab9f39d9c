"""What the reader's entry points give."""

import pytest

from bot.report.model import Outline
from bot.report.reader import read_outline, read_report
from tests.support.samples import cases


def test_an_outline_says_what_the_whole_report_says():
    for case in cases():
        title, body = case.get("title") or "", case["body"]
        assert read_outline(title, body).model_dump() == read_report(title, body).model_dump(
            include=set(Outline.model_fields)
        )


@pytest.mark.parametrize("name", ["train.log", "run.err", "workerlog.11", "logs.tgz"])
def test_an_attached_log_may_hold_the_error(name):
    body = f"报错如下\n[{name}](https://github.com/user-attachments/files/1/{name})"
    assert read_report("训练报错", body).category == "picture"


def test_paddles_note_on_an_empty_stack_is_not_the_reporters_english():
    log = "C++ Traceback (most recent call last):\n------\nNo stack trace in paddle, may be caused by external reasons."
    assert read_report("", f"报错了\n{log}").language == "zh"
