"""What stands beside the error and is not it, and errors that are only quoted."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report

STACK = 'Traceback (most recent call last):\n  File "eval.py", line 9, in <module>\n    main()\n'
ENDING = f"{STACK}KeyError: 'label'"


def family_of(catalog, title, body):
    return next((finding.family for finding in diagnose(read_report(title, body), catalog).findings), None)


@pytest.mark.parametrize(
    "code",
    [
        "# 图片调小，否则显存溢出\nresize(640)",
        "resize(640)  # or we get out of memory error on GPU 0",
        "// a segmentation fault came from here once\nresize(640);",
        "batch_size: 2  # larger ones run out of memory",
    ],
)
@pytest.mark.parametrize("title", ["每次的结果都不一样", "预测报错"])
def test_a_comment_in_code_is_no_error(catalog, title, code):
    assert family_of(catalog, title, f"```\n{code}\n```") is None


def test_a_whole_error_beside_the_code_that_raised_it_is_one():
    assert read_report("help", "```\nrows['a']  # KeyError: 'a'\n```").signature.message == "'a'"


def test_an_error_that_a_finished_run_logged_does_not_explain_a_complaint(catalog):
    log = "```\nE0102 10:00:00.123 17 analysis_config.cc:95] Please compile with gpu to EnableGpu()\ncost 90 s\n```"
    assert (read_report("识别很慢", log).category, family_of(catalog, "识别很慢", log)) == ("symptom", None)
    assert family_of(catalog, "识别报错", log) == "gpu-unavailable"


@pytest.mark.parametrize(
    "line", ["paddlepaddle-gpu 2.4.2", "paddlepaddle==2.4.2", "Paddle version: 2.4.2", "- paddle 2.4.2, CUDA 11.2"]
)
def test_a_version_below_a_traceback_is_no_part_of_its_message(line):
    report = read_report("训练报错", f"{STACK}OSError: no kernel image is available.\n{line}")
    assert report.signature.text == "OSError: no kernel image is available."
    assert report.environment.paddle_version == "2.4.2"


@pytest.mark.parametrize(
    "earlier",
    [
        "[2024-01-02 09:12:01,120] [loader] [ERROR] ValueError: attr doesn't exist!",
        "2024-01-02 09:12:01 ERROR cache miss, OSError: no such entry",
        "TensorRT dynamic library (libnvinfer.so) is not configured. (libnvinfer.so: cannot open shared object file)",
        "ERROR: No matching distribution found for extra_decoders",
    ],
)
def test_the_traceback_that_ended_the_run_counts_over_an_error_that_it_survived(earlier):
    assert read_report("评估报错", f"```\n{earlier}\n{ENDING}\n```").signature.message == "'label'"


@pytest.mark.parametrize(
    "later",
    [
        "ERROR 2024-01-02 14:03:57,941 launch_utils.py:642] ABORT!!! Out of all 4 trainers, rank=[0] was aborted.",
        "ERROR 2024-01-02 14:03:57,941 engine.py:452] Error stopping services: [Errno 3] No such process",
        "Segmentation fault (core dumped)",
    ],
)
@pytest.mark.parametrize(("error", "message"), [(ENDING, "'label'"), ("[ERROR] no such backend", "no such backend")])
def test_what_follows_from_an_error_is_not_the_root(catalog, error, message, later):
    body = f"```\n{error}\n{later}\n```"
    assert read_report("启动报错", body).signature.message == message
    assert family_of(catalog, "启动报错", body) != "segmentation-fault"


def test_a_crash_long_after_a_logged_error_is_the_root():
    steps = "\n".join(f"INFO step {step}" for step in range(20))
    report = read_report("训练崩溃", f"[ERROR] no cache\n{steps}\nSegmentation fault (core dumped)")
    assert report.signature.message == "Segmentation fault (core dumped)"


def test_a_wait_for_workers_is_over_once_the_training_runs():
    log = "server not ready, wait 3 sec to retry...\nINFO iter=10 loss=nan"
    assert read_report("训练报错", log).signature.message == "loss=nan"


@pytest.mark.parametrize(
    "message",
    [
        "local variable 'width' referenced before assignment",
        "'NoneType' object is not subscriptable",
        "too many values to unpack (expected 2)",
        "forward() missing 1 required positional argument: 'x'",
        "[Errno 13] Permission denied",
        "对‘sgels_’未定义的引用",
    ],
)
def test_a_message_without_its_class_is_an_error(message):
    report = read_report("A problem with the import", f"It gives\n```\n{message}\n```")
    assert (report.category, report.signature.message) == ("error", message)


@pytest.mark.parametrize("code", ["assert len(names) < 64", 'raise ValueError("too many atoms")'])
def test_the_statement_at_which_a_traceback_is_cut_off_is_the_error(code):
    report = read_report("Some inputs fail", f'File "features.py", line 111, in build\n    {code}')
    assert (report.category, report.signature.message) == ("error", code)


def test_a_level_may_follow_the_time_with_no_space():
    assert read_report("启动失败", "16:41ERROR: no model").signature.message == "no model"


def test_a_forms_label_is_no_message():
    assert read_report("编不过", "- 完整报错/Complete Error Message：\nCMake这一步就报错了").signature is None


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("{}", "如题"),
        ("{} 怎么解决？", ""),
        ("How to fix {}?", "I installed it as the docs say."),
        ("请教一个问题", "我运行的时候它说 {} ，是什么意思？"),
        ("Problem with training", 'When I run the script I get "{}". What should I do?'),
        ("求助", "{}"),
    ],
)
@pytest.mark.parametrize(
    ("message", "family"),
    [
        ("holder_ should not be null", "tensor-not-initialized"),
        ("CUDA driver version is insufficient", "cuda-driver-mismatch"),
        ("an illegal memory access was encountered", "cuda-kernel-fault"),
    ],
)
def test_a_quoted_error_reaches_its_rule(catalog, title, body, message, family):
    assert family_of(catalog, title.format(message), body.format(message)) == family


@pytest.mark.parametrize(
    "body",
    [
        "多卡的时候会不会出现 CUDA driver version is insufficient？",
        "希望在 CUDA driver version is insufficient 的时候给出更清楚的说明",
        "Which versions print CUDA driver version is insufficient?",
    ],
)
def test_an_error_that_is_only_asked_about_reaches_none(catalog, body):
    assert family_of(catalog, "一个问题", body) is None


def test_a_comment_is_code_under_a_forms_heading_for_prose_too(catalog):
    body = "### 🐛 Bug (问题描述)\n```\n# I keep it small, or we run out of memory\nside: 640  # 否则显存溢出\n```"
    assert family_of(catalog, "每次的结果都不一样", body) is None


def test_a_caught_exception_does_not_explain_a_complaint():
    log = "```\n[2024-01-02 09:12:01] [ERROR] OSError: no cache\nINFO top1 0.31\n```"
    assert read_report("精度比论文低很多", log).kind == "other"


def test_the_error_inside_a_wrapper_is_the_root():
    wrapper = "RuntimeError: (Fatal) Operator conv2d raises an struct paddle::BadAlloc exception."
    log = f"{wrapper}\nThe exception content is\n:\n\nError Message Summary:\nResourceExhaustedError: Out of memory"
    assert read_report("预测报错", log).signature.message == "Out of memory"


def test_an_error_in_quotation_marks_is_no_string_of_code():
    body = '[ERROR] a first try failed\n加载时的错误：\n"Op (Gather) [ShapeInferenceError] rank is 0"'
    assert "rank is 0" in read_report("加载报错", body).signature.message


def test_english_under_a_chinese_title_counts_only_where_someone_speaks():
    printed = "This is an issue with the package that is mentioned above, and not with the installer.\n" * 2
    printed += "See the output of the step that has failed for what is wrong with it."
    spoken = "I have followed the guide to the end, but it fails when I start it, and I do not know what to do with it."
    assert [read_report("安装报错", body).language for body in (printed, spoken)] == ["zh", "en"]


def test_an_attached_log_completes_an_error_that_the_issue_quotes():
    assert read_report("评估报错", "KeyError: 'label'", attachments=[ENDING]).signature.frames[0].file == "eval.py"


def test_a_failed_install_counts_over_the_import_that_then_fails():
    log = f"ERROR: No matching distribution found for lap\n{STACK}ModuleNotFoundError: No module named 'lap'"
    assert read_report("装不上", log).signature.message == "No matching distribution found for lap"


def test_a_logged_error_that_the_title_quotes_counts_over_a_later_traceback():
    error = "ValueError: the shape attribute is not there"
    assert error in read_report(error, f"[ERROR] {error}\n{ENDING}").signature.text


def test_a_wait_for_workers_explains_a_hang(catalog):
    log = "```\nserver not ready, wait 3 sec to retry...\nnot ready endpoints:['127.0.0.1:6171']\n```"
    assert family_of(catalog, "Training is stuck", log) == "nccl-failure"
