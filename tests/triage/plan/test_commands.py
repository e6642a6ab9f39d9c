"""Who may command, and what each command gets."""

from datetime import timedelta

import pytest

from bot.github import models
from bot.github.errors import RetryLater, Transient
from bot.triage.thread.feedback import read_answers
from tests.triage.reports import (
    CLIP,
    CONFIG,
    EVALUATOR,
    FAMILY,
    KNOWN,
    NEEDS_HUMAN,
    NO_TEXT,
    QUESTION,
    RULE,
    UNKNOWN,
    fenced,
    said,
)

pytestmark = pytest.mark.slow

OOM = "gpu-out-of-memory"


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


@pytest.mark.parametrize(("log", "rule"), [("", "gradient-clip"), (fenced(EVALUATOR), RULE)], ids=["bare", "log"])
def test_an_answer_about_the_issue_is_kept_true_after_its_command_is_deleted(repo, update, log, rule):
    issue = repo.open_issue(*KNOWN)
    command = issue.comment(f"/diagnose\n{log}")
    update(issue)
    command.delete()
    issue.edit(body=CLIP)
    update(issue)
    assert said(issue) == [("command", rule)]


@pytest.mark.parametrize("word", ["help", "hlep", "帮助", "gpu-out-of-memroy", OOM])
def test_an_unknown_word_gets_the_usage_and_leaves_the_bot_off(answered, update, word):
    answered.comment("/diagnose stop")
    update(answered)
    answered.comment(f"/diagnose {word}")
    answered.edit(body=CLIP)
    update(answered)
    assert said(answered) == [("issue", RULE), ("command", "off"), ("command", "usage")]
    assert "`/diagnose wrong`" in answered.answers[-1].body
    assert update(answered).summary == "nothing to do: switched off"


def test_help_does_not_take_the_place_of_the_first_answer(repo, update):
    issue = repo.open_issue(*KNOWN)
    issue.comment("/diagnose help")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", "usage"), ("issue", RULE)], [FAMILY])


def test_an_error_on_the_commands_line_is_diagnosed(repo, update):
    issue = repo.open_issue(*UNKNOWN)
    issue.comment("/diagnose en `OSError: (External) CUDA error(2), out of memory.`", "maintainer")
    update(issue)
    assert issue.labels == [f"triage/{OOM}"]


def test_other_words_on_the_commands_line_are_the_reporters(answered, update):
    answered.comment("/diagnose I use paddlepaddle-gpu 1.6.1, so why this EnforceNotMet?")
    update(answered)
    assert said(answered)[-1] == ("command", RULE)
    assert "Paddle 1.6.1" in answered.answers[-1].body


def test_wrong_withdraws_the_answer_for_good_and_calls_a_maintainer(github, answered, start, update):
    command = answered.comment("/diagnose wrong, it is the driver", "maintainer")
    (answer,) = update(answered).answers
    assert (said(answered), answered.labels) == ([("issue", "withdrawn")], [NEEDS_HUMAN])
    assert (answer.rule, answer.withdrawn, answer.verdicts) == (RULE, True, {"maintainer": "wrong"})
    assert command.reactions
    command.delete()
    answered.edit(body=CLIP)
    update(answered, start())
    assert said(answered) == [("issue", "withdrawn")]
    comments = [models.Comment.model_validate(github.json.comment(comment)) for comment in answered.comments]
    issue = models.Issue.model_validate(github.json.issue(answered))
    assert read_answers(issue, comments, github.bot_logins[0]) == (answer,)


def test_what_was_called_wrong_is_not_offered_again(answered, update):
    answered.comment("/diagnose 不对", "maintainer")
    update(answered)
    answered.comment("/diagnose")
    update(answered)
    assert (said(answered), answered.labels) == ([("issue", "withdrawn"), ("command", "unknown")], [NEEDS_HUMAN])


def test_wrong_that_was_cut_off_is_finished(github, answered, start, update):
    answered.comment("/diagnose wrong", "maintainer")
    github.fail("502", method="DELETE")
    with pytest.raises(Transient):
        start().update(answered.ref, None)
    update(answered)
    assert (said(answered), answered.labels) == ([("issue", "withdrawn")], [NEEDS_HUMAN])


def test_wrong_with_labels_only_takes_the_label_off_for_good(repo, update):
    repo.files[CONFIG] = 'mode = "labels"'
    issue = repo.open_issue(*KNOWN)
    update(issue)
    issue.comment("/diagnose wrong", "maintainer")
    update(issue)
    assert (issue.answers, issue.labels) == ([], [NEEDS_HUMAN])


@pytest.mark.parametrize("word", ["wrong", OOM])
def test_a_strangers_wrong_or_rule_id_is_ignored(answered, update, word):
    answered.comment(f"/diagnose {word}", "stranger")
    result = update(answered)
    assert (result.writes, result.answers[0].verdicts) == ((), {})


@pytest.mark.parametrize("author", ["reporter", "maintainer"])
@pytest.mark.parametrize(("rule", "step"), [(OOM, "Halve the batch size"), ("card-already-full", "nvidia-smi")])
def test_a_rules_id_posts_its_answer_on_any_issue(repo, update, author, rule, step):
    issue = repo.open_issue(*QUESTION, author=author)
    issue.close()
    issue.comment(f"/diagnose {rule}", "maintainer")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", rule)], [f"triage/{OOM}"])
    assert step in issue.answers[0].body


def test_wrong_and_then_the_right_rule(answered, start, update):
    answered.comment("/diagnose wrong", "maintainer")
    answered.comment(f"/diagnose {OOM}", "maintainer")
    with pytest.raises(RetryLater):
        start().update(answered.ref, None)
    update(answered)
    answered.edit(body=CLIP)
    update(answered)
    assert (said(answered), answered.labels) == ([("issue", "withdrawn"), ("command", OOM)], [f"triage/{OOM}"])


def test_stop_outlasts_the_deletion_of_its_notice(answered, update):
    answered.comment("/diagnose stop", "maintainer")
    update(answered)
    answered.answers[-1].delete()
    assert update(answered).summary == "nothing to do: switched off"


@pytest.mark.parametrize("author", ["reporter", "maintainer"])
@pytest.mark.parametrize(("mode", "comments"), [("reply", [("issue", RULE)]), ("labels", [])])
def test_wrong_before_any_answer_judges_nothing(repo, update, author, mode, comments):
    repo.files[CONFIG] = f'mode = "{mode}"'
    issue = repo.open_issue(*KNOWN, age=timedelta(minutes=1))
    command = issue.comment("/diagnose wrong", author, age=timedelta(seconds=5))
    answers = update(issue).answers
    assert (said(issue), issue.labels) == (comments, [FAMILY])
    assert command.reactions
    assert not any(answer.verdicts for answer in answers)


@pytest.mark.parametrize(("author", "was_answered"), [("reporter", False), ("reporter", True), ("maintainer", False)])
def test_wrong_as_the_first_word_of_a_report_is_no_verdict(repo, update, author, was_answered):
    issue = repo.open_issue(KNOWN[0], CLIP)
    if was_answered:
        update(issue)
    issue.comment(f"/diagnose wrong shape error:\n```\n{EVALUATOR}\n```", author)
    answers = update(issue).answers
    assert (said(issue)[-1], issue.labels) == (("command", RULE), [FAMILY])
    assert not any(answer.verdicts for answer in answers)
