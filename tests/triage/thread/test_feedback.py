"""Whose words and thumbs count, and for which answer."""

import pytest

from tests.triage.reports import CLIP, EVALUATOR, FAMILY, NO_TEXT, RULE, said


def test_wrong_withdraws_both_languages_and_counts_each_person_once(repo, answered, update):
    repo.roles["triager"] = "triage"
    for author, text in [("reporter", "en"), ("maintainer", "wrong"), ("maintainer", "wrong"), ("triager", "wrong")]:
        answered.comment(f"/diagnose {text}", author)
        answers = update(answered).answers
    assert said(answered) == [("issue", "withdrawn"), ("command", "withdrawn")]
    assert [answer.verdicts for answer in answers] == [{}, {"maintainer": "wrong", "triager": "wrong"}]


def test_words_after_someone_elses_advice_are_no_verdict_on_ours(answered, update):
    answered.comment("Reinstall the driver", "maintainer")
    answered.comment("还是不行")
    answered.comment("That worked", "passer-by")
    (answer,) = update(answered).answers
    assert (answered.labels, answer.verdicts) == ([FAMILY], {})


def test_still_fails_with_the_log_answers_our_question(asked, update):
    asked.comment(f"还是报错：\n{EVALUATOR}")
    answers = update(asked).answers
    assert asked.labels == [FAMILY]
    assert [(answer.rule, answer.verdicts) for answer in answers] == [("ask", {}), (RULE, {})]


@pytest.mark.parametrize("by_way_of_withdrawal", [False, True])
def test_a_thumb_stays_with_the_rule_that_it_was_given_to(answered, update, by_way_of_withdrawal):
    rated = answered.answers[0]
    rated.react("-1", "reporter")
    if by_way_of_withdrawal:
        answered.edit(body=NO_TEXT[1])
        update(answered)
    answered.edit(body=CLIP)
    first, second = update(answered).answers
    assert (first.comment_id, first.rule, first.withdrawn) == (rated.id, RULE, True)
    assert (second.rule, second.withdrawn) == ("gradient-clip", False)
    answered.answers[1].delete()
    assert update(answered).writes == ()


def test_a_rated_answer_is_still_edited_while_its_rule_stays(answered, update):
    answered.answers[0].react("+1", "passer-by")
    answered.edit(body=f"paddlepaddle-gpu 1.6.1\n{EVALUATOR}")
    update(answered)
    assert ["1.6.1" in comment.body for comment in answered.answers] == [True]


def test_a_rated_answer_is_only_withdrawn_once_a_person_has_taken_over(answered, update):
    answered.answers[0].react("-1", "maintainer")
    answered.comment("Post the whole log", "maintainer")
    answered.edit(body=CLIP)
    assert [(answer.rule, answer.withdrawn) for answer in update(answered).answers] == [(RULE, True)]
    assert answered.labels == []
