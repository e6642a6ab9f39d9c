"""The request for the error is posted only where the diagnosis is blocked on it."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from bot.report.wording.weights import features_of

PICTURE = "![image](https://github.com/user-attachments/assets/1)"
LOG_FILE = "[train.log](https://github.com/user-attachments/files/1/train.log)"
UNASKED = Options(withholds_advice=True)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("训练报错", PICTURE),
        ("训练报错", ""),
        ("按教程部署失败", f"执行到第三步，报错如下：\n{PICTURE}\n请问如何解决？"),
        ("Quantization crashes", "It crashes with an error on my machine."),
        ("Error when pruning", f"I get this error:\n{PICTURE}"),
    ],
)
def test_a_failure_that_says_no_more_is_asked_about(catalog, title, body):
    assert diagnose(read_report(title, body), catalog, UNASKED).outcome == "ask"


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("剪枝脚本出错", f"{PICTURE}\n原因是 prune.py 第 30 行少了参数，改成 `ratio=0.5` 就好了。"),
        ("蒸馏时报错", f"{PICTURE}\n换了配置之后已经解决了，想问下这个参数是什么意思？"),
        ("量化时报错，提示找不到 calib_table 文件", PICTURE),
        ("Pruning fails", f"{PICTURE}\nIt happens because prune.py, line 30, passes no ratio. Adding it fixes this."),
        ("训练失败", LOG_FILE),
    ],
)
def test_a_failure_that_tells_its_error_or_its_fix_is_not(catalog, title, body):
    report = read_report(title, body)
    diagnosis = diagnose(report, catalog, UNASKED)
    assert (diagnosis.reply, diagnosis.reason_against("ask")) == (None, "not-blocked")
    assert "error_text" in diagnose(report, catalog).missing


def test_a_log_file_that_shows_no_error_leaves_the_diagnosis_blocked():
    assert read_report("训练报错", LOG_FILE, attachments=["step 1 done"]).blocked_on_error


def test_only_a_failure_without_its_error_is_blocked():
    assert not read_report("训练报错", "KeyError: 'image'").blocked_on_error
    assert not read_report("如何训练", PICTURE).blocked_on_error


def test_terms_are_words_characters_and_pairs_with_any_name_alike():
    features = features_of("缺少 yaml https://example.com/a", ["picture"])
    assert set(features) == {"缺", "少", "缺少", "少*", "yaml", "[picture]"}
