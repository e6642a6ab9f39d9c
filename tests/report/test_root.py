"""The root among summaries, several runs, and errors that the reporter got past."""

import pytest

from bot.report.reader import read_report

START = "W0102 10:00:00.1 41 gpu_resources.cc:119] Please NOTE: device: 0, GPU Compute Capability: 7.0\n"
STEPS = "epoch 1 step 10 loss 0.9\nepoch 1 step 20 loss 0.7\n"
THREAD = 'Traceback (most recent call last):\n  File "threading.py", line 9, in _bootstrap_inner\n    self.run()\n'
QUEUE = "SystemError: (Fatal) Blocking queue is killed because the data reader raises an exception."


def death(error, script="train.py"):
    return f'Traceback (most recent call last):\n  File "{script}", line 9, in <module>\n    run()\n{error}\n'


EARLIER, LATER = death("OSError: disk full"), death("KeyError: 'a'")
OLD, NEW = ("OSError", "disk full"), ("KeyError", "'a'")


def root(text, title=""):
    signature = read_report(title, text).signature
    return signature and (signature.exception, signature.message)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[ERROR] No backend fits\n" + death("AssertionError: YOLO initialize failed."),
            ("AssertionError", "No backend fits"),
        ),
        ("[ERROR] - Failed to start server.\n[ERROR] - port 80 is taken", (None, "port 80 is taken")),
        ("[ERROR] bad stride\nFatalError: `Process abort signal` is detected by the", ("FatalError", "bad stride")),
        (
            "E: Unable to lock it\nmake: *** [all] Error 100\n"
            + death("CalledProcessError: 'make' returned non-zero exit status 2."),
            ("CalledProcessError", "Unable to lock it"),
        ),
        ("sh: 1: cmake: not found\nERROR: Failed building wheel for lap", (None, "sh: 1: cmake: not found")),
        ("[ERROR] - Failed to start server.", (None, "Failed to start server.")),
        ("[ERROR] no font\n" + death("KeyError: 'a'"), NEW),
    ],
)
def test_a_summary_gives_way_to_its_reason(text, expected):
    assert root(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (START + EARLIER + START + STEPS + LATER, NEW),
        (EARLIER + LATER, NEW),
        ((START + EARLIER + START + death("OSError: no file")) * 70 + START + LATER, NEW),
        (START + THREAD + "TypeError: bad\n" + death(QUEUE) + START + LATER, NEW),
        (EARLIER + START + THREAD + "KeyError: 'a'\n" + death(QUEUE), ("SystemError", "'a'")),
        (START + EARLIER + START + "Segmentation fault", (None, "Segmentation fault")),
        (START + EARLIER + START + STEPS, None),
        ("loading the data set from disk, try 1\n" + EARLIER + "loading the data set from disk, try 2\n" + STEPS, None),
        (
            EARLIER + START + "I0102 10:00:00.1 4 tcp_utils.cc:107] Retry to connect to a\n"
            "I0102 10:00:01.1 4 tcp_utils.cc:130] Successfully connected to a\n" + STEPS,
            None,
        ),
    ],
    ids=range(9),
)
def test_of_one_log_the_last_run_counts(text, expected):
    assert root(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"{START}{EARLIER}换一台机器就正常：\n{START}{STEPS}",
        f"{START}{EARLIER}With one card it works:\n{START}{STEPS}",
        f"```\n{START}{EARLIER}```\n```\n{START}{STEPS}```",
        f"{START}{EARLIER}换一台机器则是：\n{START}{LATER}",
        EARLIER + death("KeyError: 'a'", script="evaluate.py"),
        EARLIER + death("ValueError: NCCL peer closed"),
        f"{EARLIER}\nDuring handling of the above exception, another exception occurred:\n\n{death('OSError: no')}",
    ],
    ids=range(7),
)
def test_what_is_no_later_run_cancels_nothing(text):
    assert root(text) == OLD


def test_a_working_run_cancels_nothing_in_an_issue_but_does_in_its_attached_log():
    text = START + EARLIER + START + STEPS
    assert root(text, "训练报错") == OLD
    assert read_report("训练报错", "", attachments=[text]).signature is None


def test_the_rules_do_not_see_an_earlier_runs_error():
    assert "disk full" not in read_report("", EARLIER + START + LATER).text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("按提示修改后，又出现：", NEW),
        ("装了依赖，接着报", NEW),
        ("I freed some space, and now I get", NEW),
        ("修改后还是不行，又出现：", OLD),
        ("另一种写法：", OLD),
    ],
)
def test_the_next_error_counts_if_the_first_was_mended(words, expected):
    assert root(f"{EARLIER}\n{words}\n\n{LATER}") == expected


def test_a_mended_error_counts_if_the_title_quotes_it():
    message = "the disk that holds the cache is full"
    assert root(f"OSError: {message}\n\n修改后又出现\n\n{LATER}", message) == ("OSError", message)


def test_nothing_that_an_attached_log_prints_divides_it():
    text = f"{START}{EARLIER}{START}识别结果 你好世界\n{LATER}"
    assert read_report("训练报错", "", attachments=[text]).signature.message == "'a'"


def test_a_launchers_notice_after_the_logs_start_again_is_no_later_run():
    assert root(f"{START}{EARLIER}{START}LAUNCH INFO 2024-01-02 Exit code 1", "训练报错") == OLD


def test_a_line_of_progress_after_an_error_opens_no_new_run():
    progress = "".join(f"[train] step {step}, loss 0.5, lr 0.001\n" for step in range(100))
    log = f"{progress}Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'a'\n{progress}"
    assert read_report("训练报错", "见附件", attachments=[log]).signature.exception == "KeyError"
