"""Where `/diagnose` counts as a command, and what its words mean."""

import pytest

from bot.triage.commands import read_command


@pytest.mark.parametrize(
    ("text", "language", "off"),
    [
        ("/diagnose", None, False),
        ("Please look.\r\n/diagnose en\r\n", "en", False),
        ("  /Diagnose ZH 谢谢", "zh", False),
        ("/diagnose\u3000both", "both", False),
        ("> quoted\n\n/diagnose off", None, True),
        ("/diagnose offline mode", None, False),
        ("/diagnose en\n---", "en", False),
        ("- tried this\n/diagnose en", "en", False),
        ('<img width="600" alt="Image" src="a.png" />\r\n/diagnose en', "en", False),
        ("<details>\n\ntext\n\n</details>\n/diagnose off", None, True),
        ("/diagnose \ud83d", None, False),
    ],
)
def test_these_are_commands(text, language, off):
    command = read_command(text)
    assert (command.language, command.action == "off") == (language, off)


@pytest.mark.parametrize(
    ("arguments", "action", "language", "text"),
    [
        ("stop", "off", None, ""),
        ("Stop, please!", "off", None, "please!"),
        ("关闭。", "off", None, ""),
        ("off谢谢", "off", None, "谢谢"),
        ("`on`", "diagnose", None, ""),
        ("中文", "diagnose", "zh", ""),
        ("zh-CN", "diagnose", "zh", ""),
        ("不对，是驱动的问题", "wrong", None, "是驱动的问题"),
        ("错误", "wrong", None, ""),
        ("错误：显存不足", "diagnose", None, "错误：显存不足"),
        ("mute the bot please", "off", None, ""),
        ("关闭，太吵了", "off", None, "太吵了"),
        ("English please. It still crashes", "diagnose", "en", "It still crashes"),
        ("关闭mkldnn后还是报错", "diagnose", None, "关闭mkldnn后还是报错"),
        ("disable mkldnn and it works", "diagnose", None, "disable mkldnn and it works"),
        ("incorrect shape in conv2d", "diagnose", None, "incorrect shape in conv2d"),
        ("english text is garbled", "diagnose", None, "english text is garbled"),
        ("help me: KeyError: 'x'", "diagnose", None, "help me: KeyError: 'x'"),
        ("还是不行", "diagnose", None, "还是不行"),
        ("help me, please", "help", None, ""),
        ("offline", "help", None, ""),
        ("--help", "help", None, ""),
        ("？", "help", None, ""),
        ("怎么用", "help", None, ""),
        ("on my second card it crashes", "diagnose", None, "on my second card it crashes"),
        ("KeyError: 'num_seg'", "diagnose", None, "KeyError: 'num_seg'"),
        ("训练到第二轮就提示显存不足", "diagnose", None, "训练到第二轮就提示显存不足"),
    ],
)
def test_what_the_words_after_it_mean(arguments, action, language, text):
    command = read_command(f"/diagnose {arguments}")
    assert (command.action, command.language, command.text) == (action, language, text)


@pytest.mark.parametrize(
    "text",
    [
        "try /diagnose",
        "`/diagnose`",
        "`a\n/diagnose\nb`",
        "> /diagnose",
        "> quoted\n/diagnose",
        "```\n/diagnose\n```",
        "~~~\n/diagnose",
        "    /diagnose",
        "<!--\n/diagnose\n-->",
        "<pre>\n/diagnose\n</pre>",
        "<details>\n```\n/diagnose\n```\n</details>",
        "<!--\n<br>\n/diagnose\n-->",
        "/diagnosed",
        "1. Run\n   ```\n   /diagnose\n   ```",
        "- a\n  - b\n    ~~~\n    /diagnose\n    ~~~",
        "/diagnose/run.py",
    ],
)
def test_these_are_not(text):
    assert read_command(text) is None


def test_a_folded_log_is_a_log():
    assert read_command("/diagnose\n<details><summary>Log</summary>\n```\nError\n```\n</details>").log == "Error\n"


def test_only_the_first_paragraphs_are_read_but_a_log_of_any_length():
    assert read_command("a\n\n" * 999 + "/diagnose") is not None
    assert read_command("a\n\n" * 1000 + "/diagnose") is None
    log = "a\n\n" * 5000
    assert read_command(f"```\n{log}```\n/diagnose").log == log
