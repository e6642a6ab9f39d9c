"""`/diagnose help`, `wrong` and a rule's id."""

import pytest

from bot.github import models
from bot.github.errors import RetryLater, Transient
from bot.triage.thread.feedback import read_answers
from tests.triage.reports import CLIP, CONFIG, FAMILY, KNOWN, NEEDS_HUMAN, QUESTION, RULE, UNKNOWN, said

OOM = "gpu-out-of-memory"


@pytest.fixture
def answered(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    return issue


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


def test_wrong_withdraws_both_languages_and_counts_each_person_once(repo, answered, update):
    repo.roles["triager"] = "triage"
    for author, text in [("reporter", "en"), ("maintainer", "wrong"), ("maintainer", "wrong"), ("triager", "wrong")]:
        answered.comment(f"/diagnose {text}", author)
        answers = update(answered).answers
    assert said(answered) == [("issue", "withdrawn"), ("command", "withdrawn")]
    assert [answer.verdicts for answer in answers] == [{}, {"maintainer": "wrong", "triager": "wrong"}]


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
