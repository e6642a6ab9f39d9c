"""`/diagnose`: where it counts, from whom, and what it gets."""

from datetime import timedelta

import pytest

from bot.github.errors import RetryLater, Transient
from bot.triage.commands import read_command
from tests.triage.reports import CLIP, EVALUATOR, FAMILY, KNOWN, NO_TEXT, QUESTION, RULE, UNKNOWN, fenced, said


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


@pytest.mark.parametrize(("author", "obeyed"), [("reporter", 1), ("maintainer", 1), ("triager", 1), ("stranger", 0)])
def test_who_may_command_on_an_old_closed_issue(repo, update, author, obeyed):
    repo.roles["triager"] = "triage"
    issue = repo.open_issue(*KNOWN, age=timedelta(days=400))
    issue.comment("Same here", "passer-by")
    issue.close()
    command = issue.comment("/diagnose", author)
    update(issue, since=None)
    assert (said(issue), issue.labels) == ([("command", RULE)] * obeyed, [FAMILY] * obeyed)
    assert len(command.reactions) == obeyed


def test_a_locked_issue_or_a_stale_command_gets_nothing(github, repo, update):
    locked, old = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN, age=timedelta(days=9))
    locked.comment("/diagnose")
    locked.lock()
    old.comment("/diagnose", age=timedelta(days=4))
    update(locked)
    update(old)
    assert github.writes == []


@pytest.mark.parametrize("report", [UNKNOWN, QUESTION])
def test_no_known_error_is_an_answer_too(repo, update, report):
    issue = repo.open_issue(*report)
    issue.comment("/diagnose")
    update(issue)
    assert said(issue) == [("command", "unknown")]


def test_a_repeat_gets_only_the_reaction_and_a_later_edit_does_not_revive_it(repo, start, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    command = issue.comment("/diagnose")
    command.react("eyes", "passer-by")
    update(issue)
    assert (len(issue.answers), len(command.reactions)) == (1, 2)
    issue.edit(body=CLIP)
    update(issue, start())
    assert len(issue.answers) == 1


def test_a_fenced_log_stands_in_for_the_issues(repo, update):
    issue = repo.open_issue(*UNKNOWN)
    issue.comment(f"/diagnose\n{fenced(EVALUATOR)}", "maintainer")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", RULE)], [FAMILY])


def test_an_unknown_log_leaves_the_issues_labels(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    issue.comment(f"/diagnose\n{UNKNOWN[1]}")
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", RULE), ("command", "unknown")], [FAMILY])


def test_the_newest_command_sets_the_language_but_only_a_maintainer_reverses_a_maintainer(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert "Automatic" not in issue.answers[0].body
    issue.comment("/diagnose en", "maintainer")
    update(issue)
    issue.comment("/diagnose zh")
    update(issue)
    issue.edit(body=CLIP)
    update(issue)
    assert ["Automatic" in answer.body for answer in issue.answers] == [False, True]


@pytest.mark.parametrize(
    ("stops", "restarts", "is_on"),
    [("reporter", "reporter", True), ("maintainer", "reporter", False), ("maintainer", "maintainer", True)],
)
def test_off(repo, update, stops, restarts, is_on):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    issue.comment("/diagnose off", stops)
    update(issue)
    issue.edit(body=EVALUATOR)
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", "ask"), ("command", "off")], [])
    issue.comment("/diagnose", restarts)
    update(issue)
    assert said(issue)[2:] == ([("command", RULE)] if is_on else [])


def test_a_deleted_answer_to_a_command_stays_deleted(repo, start, update):
    issue = repo.open_issue(*UNKNOWN)
    issue.comment("/diagnose")
    update(issue)
    issue.answers[0].delete()
    update(issue, start())
    assert issue.answers == []


def test_a_flood_of_commands_gets_one_answer_and_lets_other_issues_go_first(repo, start, update):
    issue = repo.open_issue(*KNOWN)
    commands = [issue.comment(f"/diagnose {language}") for language in ["zh", "en"] * 30]
    with pytest.raises(RetryLater, match="other issues"):
        start().update(issue.ref, None)
    update(issue)
    assert said(issue) == [("command", RULE)]
    assert all(command.reactions for command in commands)


def test_commands_with_errors_of_their_own_are_answered_a_batch_at_a_time(repo, start, update):
    issue = repo.open_issue(*UNKNOWN)
    for letter in "abcdefg":
        issue.comment(f"/diagnose KeyError: 'layer_{letter}'")
    with pytest.raises(RetryLater, match="other issues"):
        start().update(issue.ref, None)
    assert len(issue.answers) == 5
    update(issue)
    assert said(issue) == [("command", "unknown")] * 7


def test_a_reporters_sentence_may_begin_with_a_rules_id(repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment("/diagnose gpu-out-of-memory is not it, I think")
    update(issue)
    assert said(issue) == [("command", RULE)]


def test_two_waiting_commands_with_one_log_get_one_answer(repo, update):
    issue = repo.open_issue(*UNKNOWN)
    commands = [issue.comment(f"/diagnose\n{fenced(EVALUATOR)}") for _ in range(2)]
    update(issue)
    assert said(issue) == [("command", RULE)]
    assert all(command.reactions for command in commands)


def test_an_edit_between_a_commands_answer_and_its_reaction_is_not_lost(github, repo, start, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment("/diagnose")
    github.fail("502", method="POST", path="/reactions")
    with pytest.raises(Transient):
        start().update(issue.ref, None)
    issue.edit(body=CLIP)
    update(issue)
    assert said(issue) == [("command", "gradient-clip")]


@pytest.mark.parametrize("text", ["Name: paddlepaddle-gpu\nVersion: 1.6.1", "import paddle\nexe.run(program)"])
def test_a_fence_with_no_error_does_not_hide_the_issues_log(repo, update, text):
    issue = repo.open_issue(*KNOWN)
    issue.comment(f"/diagnose\n{fenced(text)}")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", RULE)], [FAMILY])
    assert ("Paddle 1.6.1" in issue.answers[0].body.replace("`", "")) == ("1.6.1" in text)
    issue.edit(body=CLIP)
    update(issue)
    assert said(issue) == [("command", "gradient-clip")]


def test_a_folded_log_is_a_log():
    assert read_command("/diagnose\n<details><summary>Log</summary>\n```\nError\n```\n</details>").log == "Error\n"


def test_only_the_first_paragraphs_are_read_but_a_log_of_any_length():
    assert read_command("a\n\n" * 999 + "/diagnose") is not None
    assert read_command("a\n\n" * 1000 + "/diagnose") is None
    log = "a\n\n" * 5000
    assert read_command(f"```\n{log}```\n/diagnose").log == log


@pytest.mark.parametrize(("log", "rule"), [("", "gradient-clip"), (fenced(EVALUATOR), RULE)], ids=["bare", "log"])
def test_an_answer_about_the_issue_is_kept_true_after_its_command_is_deleted(repo, update, log, rule):
    issue = repo.open_issue(*KNOWN)
    command = issue.comment(f"/diagnose\n{log}")
    update(issue)
    command.delete()
    issue.edit(body=CLIP)
    update(issue)
    assert said(issue) == [("command", rule)]
