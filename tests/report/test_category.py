"""What a report is, and so whether its error is asked for."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report

PICTURE = "![image](https://github.com/user-attachments/assets/1)"
LOG_FILE = "[train.log](https://github.com/user-attachments/files/1/train.log)"
STACK = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n    assert rows\n'
REPORTS = {
    "error": [
        ("训练报错", f"{STACK}AssertionError"),
        ("help", STACK),
        ("export fails", f"{STACK}NotImplementedError\n\nWhat should I do?"),
        ("能否支持这个算子？", "There's 1 ops are not supported yet\n=========== roll ==========="),
        ("如何导出", "完整报错/Complete Error Message：KeyError: 'a'"),
    ],
    "picture": [
        ("量化时报错", PICTURE),
        ("Cannot start the board", PICTURE),
        ("加载模型异常", PICTURE),
        ("如何在安卓上换模型", f"换了之后报错如下：\n{PICTURE}"),
        ("剪枝问题", f"异常截图：\n{PICTURE}"),
        ("安装完显示没有这个包", PICTURE),
        ("遇到这个问题，怎么解决", PICTURE),
        ("教程里的服务无法启动", PICTURE),
        ("训练失败", LOG_FILE),
    ],
    "untold": [
        ("多卡训练报错", ""),
        ("The demo crashes on start", "Android 12, arm64."),
        ("求助", "一运行就报错，怎么办"),
        ("help", STACK.replace("assert rows", "main()")),
        ("KeyError", ""),
        ("The loader fails", '```cpp\nstd::cerr << "Failed to open the model";\n```'),
    ],
    "symptom": [
        ("量化后精度下降很多", f"转换时没有问题。\n{PICTURE}"),
        ("推理结果错误", PICTURE),
        ("第二轮就卡死", PICTURE),
        ("一直卡住，无法启动", ""),
        ("Inference hangs with two threads", ""),
        ("The output is empty on GPU", PICTURE),
        ("服务内存一直增长", "最后会崩溃"),
        ("旧版报错，新版又不一样", "INFO loading\nINFO loaded 3 layers\nINFO done in 2 s"),
        ("程序闪退", "没有任何报错"),
        ("关于剪枝", "剪枝后速度反而变慢了"),
    ],
    "question": [
        ("是否支持鸿蒙系统？", "我试着编译过，失败了"),
        ("这个模型能不能推理", ""),
        ("How do I set the batch size?", f"1. Click on it\n4. See error\n{PICTURE}"),
        ("输入名字可以改吗", f"请在此处详细的描述报错信息\n{PICTURE}"),
        ("预训练模型", "请问可以提供一份吗？自己转换失败了"),
    ],
    "other": [
        ("希望增加深色主题", PICTURE),
        ("数据集链接失效，下载失败", PICTURE),
        ("注释错误", PICTURE),
        ("导入报错【已解决】", PICTURE),
        ("安装报错的看这里", "把 numpy 换成 1.23 就行"),
        ("导出后少了一个属性", f"**报错截图**\n{PICTURE}"),
        ("doc error in the benchmark page", "A suffix is left out."),
        ("导入报错，把路径换成字符串就好了", ""),
        ("版本号", f"**错误日志**\n\n写在最后\n\n{PICTURE}"),
    ],
}


@pytest.mark.parametrize(
    ("category", "title", "body"), [(category, *report) for category in REPORTS for report in REPORTS[category]]
)
def test_only_an_error_in_a_picture_or_untold_is_asked_for(catalog, category, title, body):
    result = diagnose(read_report(title, body), catalog).public()
    assert (result["report"], "error_text" in result["missing"]) == (category, category in ("picture", "untold"))


@pytest.mark.parametrize(
    ("title", "body", "message"),
    [
        ("转换报错", "执行后输出\nthe tensor rank must be 4\n请问怎么办", "the tensor rank must be 4"),
        ("加载时报错Cannot parse the nb file怎么办", PICTURE, "Cannot parse the nb file"),
        ("Server fails", "I get this error:\n\nworker pool is not ready", "worker pool is not ready"),
        ("Server fails", 'It stops with "no such layer in graph" every time.', "no such layer in graph"),
        ("Server fails", "```\nloading\nunknown layer type Swish\n```", "unknown layer type Swish"),
        (
            "部署失败",
            "WARNING: cache is not writable\nmodel file not found in /models",
            "model file not found in /models",
        ),
        ("部署失败", "WARNING: the model is not signed", "WARNING: the model is not signed"),
    ],
)
def test_a_message_of_no_known_format_is_the_error(title, body, message):
    report = read_report(title, body)
    assert (report.category, report.signature.message) == ("error", message)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Export fails", "The model is not converted, and the folder is missing."),
        ("export error on gpu", f"导出时报错\n{PICTURE}"),
        ("部署失败", f"WARNING: the model is not signed\n{PICTURE}"),
        ("部署失败", "不是 model file not found 的问题"),
    ],
)
def test_the_reporters_own_words_are_no_message(title, body):
    assert read_report(title, body).signature is None


def test_an_attached_log_gives_the_error_and_facts_that_the_issue_lacks():
    logs = ["step 1 done", "Python version: 3.9.1\nKeyError: 'a'", "OSError: TCP receive error"]
    report = read_report("训练失败", "LAUNCH INFO 2024-01-02 Exit code 1", attachments=logs)
    assert (report.category, report.signature.message, report.environment.python_version) == ("error", "'a'", "3.9")


def test_an_attached_log_replaces_no_error():
    assert read_report("", "OSError: disk full", attachments=["KeyError: 'a'"]).signature.message == "disk full"


@pytest.mark.parametrize("given", [{"comments": ["unknown layer type Swish"]}, {"log": "unknown layer type Swish"}])
def test_a_message_of_no_known_format_answers_the_ask(given):
    report = read_report("转换报错", PICTURE, **given)
    assert (report.category, report.signature.message) == ("error", "unknown layer type Swish")
