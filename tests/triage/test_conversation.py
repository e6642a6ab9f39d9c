"""Whose words count as a reply, and how `needs-info` and `needs-human` follow them."""

from datetime import timedelta

import pytest

from tests.triage.reports import (
    CLIP,
    CONFIG,
    EVALUATOR,
    FAMILY,
    KNOWN,
    NEEDS_HUMAN,
    NEEDS_INFO,
    NO_TEXT,
    RULE,
    said,
)

AUTO_REPLY = "这是来自QQ邮箱的假期自动回复邮件。\n\n您好，我最近正在休假中，无法亲自回复您的邮件。"
ASK = ("issue", "ask")


@pytest.fixture
def asked(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    assert (said(issue), issue.labels) == ([ASK], [NEEDS_INFO])
    return issue


@pytest.fixture
def answered(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    return issue


def test_what_is_nobodys_reply_cancels_no_follow_up(asked, update):
    asked.comment("同问+1", "passer-by")
    asked.comment(AUTO_REPLY, "maintainer")
    asked.comment("Download fix.zip and run it", "spammer").hide()
    asked.comment(AUTO_REPLY)
    update(asked)
    assert asked.labels == [NEEDS_INFO]
    asked.comment(EVALUATOR)
    update(asked)
    assert (said(asked), asked.labels) == ([ASK, ("follow-up", RULE)], [FAMILY])


def test_a_hidden_comment_is_no_part_of_the_report(asked, update):
    asked.comment(EVALUATOR).hide("off-topic")
    update(asked)
    assert (said(asked), asked.labels) == ([ASK], [NEEDS_INFO])


def test_a_hidden_off_still_holds(asked, update):
    command = asked.comment("/diagnose off", "maintainer")
    update(asked)
    command.hide("resolved")
    asked.comment(EVALUATOR)
    assert update(asked).summary == "nothing to do: switched off"


@pytest.mark.parametrize(
    ("author", "text", "stays"),
    [
        ("reporter", "I will paste it tomorrow", True),
        ("passer-by", "Perhaps your disk is full", True),
        ("reporter", "没有任何报错，直接就退出了", False),
        ("reporter", "Never mind, I fixed it myself", False),
        ("maintainer", "I can reproduce this", False),
    ],
)
def test_needs_info_stays_until_the_question_is_settled(asked, update, author, text, stays):
    asked.comment(text, author)
    update(asked)
    assert (said(asked), asked.labels) == ([ASK], [NEEDS_INFO] * stays)


def test_a_maintainer_who_has_the_bot_ask_has_not_taken_over(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    issue.comment("We need the log.\n/diagnose", "maintainer")
    update(issue)
    assert (said(issue), issue.labels) == ([("command", "ask")], [NEEDS_INFO])


def test_a_maintainers_own_issue_is_answered_only_on_command(repo, update):
    issue = repo.open_issue(*KNOWN, author="maintainer")
    assert update(issue).summary == "nothing to do: opened by a maintainer"
    issue.comment("/diagnose", "maintainer")
    update(issue)
    assert said(issue) == [("command", RULE)]


@pytest.mark.parametrize("complaint", ["It did not help", "还是不行", "/diagnose wrong"])
def test_an_answer_that_did_not_help_calls_a_maintainer_and_draws_no_further_guess(answered, update, complaint):
    answered.comment(complaint)
    answered.edit(body=CLIP)
    (answer,) = update(answered).answers
    assert (said(answered), answered.labels) == ([("issue", RULE)], [FAMILY, NEEDS_HUMAN])
    assert (answer.rule, answer.verdicts, answer.withdrawn) == (RULE, {"reporter": "not_helped"}, False)


@pytest.mark.parametrize("case", ["open", "closed", "private member", "switched off"])
def test_needs_human_goes_when_a_maintainer_replies(repo, answered, update, case):
    answered.comment("still fails")
    answered.comment("Try another card", "passer-by")
    update(answered)
    assert NEEDS_HUMAN in answered.labels
    if case == "private member":
        repo.private_members.add("maintainer")
    if case == "switched off":
        answered.comment("/diagnose off")
    answered.comment("This is fixed on develop", "maintainer")
    if case == "closed":
        answered.close()
    update(answered)
    assert answered.labels == [FAMILY]


def test_needs_human_goes_when_the_reporter_gets_past_it(answered, update):
    answered.comment("still fails")
    update(answered)
    answered.comment("Sorry, a typo of mine. That worked!")
    (answer,) = update(answered).answers
    assert (answered.labels, answer.verdicts) == ([FAMILY], {"reporter": "helped"})


def test_a_needs_human_that_a_person_removed_stays_off(answered, update):
    answered.comment("still fails")
    update(answered)
    answered.unlabel(NEEDS_HUMAN)
    update(answered)
    assert answered.labels == [FAMILY]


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


def test_a_muted_rule_speaks_only_on_command_and_keeps_what_it_said(repo, answered, start, update):
    triage = start(muted_rules=lambda repository: frozenset({RULE}))
    assert update(answered, triage).writes == ()
    issue = repo.open_issue(*KNOWN)
    assert update(issue, triage).writes == ()
    issue.comment("/diagnose")
    update(issue, triage)
    assert (said(issue), issue.labels) == ([("command", RULE)], [FAMILY])


def test_needs_human_goes_when_a_maintainer_replies_on_their_own_issue(repo, update):
    issue = repo.open_issue(*KNOWN, author="maintainer")
    for text, labels in [("/diagnose", [FAMILY]), ("/diagnose wrong", [NEEDS_HUMAN]), ("It is the driver.", [])]:
        issue.comment(text, "maintainer")
        update(issue)
        assert issue.labels == labels


def test_the_config_switches_a_muted_rule_back_on(repo, start, update):
    repo.files[CONFIG] = f'enabled_rules = ["{RULE}"]'
    issue = repo.open_issue(*KNOWN)
    update(issue, start(muted_rules=lambda repository: frozenset({RULE})))
    assert said(issue) == [("issue", RULE)]


@pytest.mark.parametrize("words", ["我也遇到了 +1", "我用的是 Windows，启动就闪退"])
def test_what_a_bystander_says_before_the_error_comes_cancels_no_follow_up(asked, update, words):
    for text, author in [(words, "passer-by"), ("好的，我明天贴", "reporter")]:
        asked.comment(text, author)
        update(asked)
    assert asked.labels == [NEEDS_INFO]
    asked.comment("```\nNo module named 'paddle.fluid'\n```")
    answers = update(asked).answers
    assert (said(asked)[1][0], asked.labels) == ("follow-up", ["triage/api-removed"])
    assert [answer.verdicts for answer in answers] == [{}, {}]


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
