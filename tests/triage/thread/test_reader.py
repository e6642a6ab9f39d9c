"""Which comments are read, and as whose."""

from tests.triage.reports import ANSWER, ASK, EVALUATOR, FAMILY, KNOWN, NEEDS_INFO, NO_TEXT, RULE, fenced, said

AUTO_REPLY = "这是来自QQ邮箱的假期自动回复邮件。\n\n您好，我最近正在休假中，无法亲自回复您的邮件。"


def test_a_copied_marker_is_not_our_comment(repo, update):
    first, issue = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN)
    update(first)
    copy = issue.comment("看这个\n" + first.answers[0].body.splitlines()[-1])
    update(issue)
    assert said(issue) == [ANSWER]
    assert copy in issue.comments


def test_our_comment_is_found_on_a_later_page(github, repo, start, update):
    github.largest_page = 2
    issue = repo.open_issue(*KNOWN)
    for _ in range(5):
        issue.comment("还没解决")
    update(issue)
    assert update(issue, start()).summary == "nothing to do: up to date"


def test_the_end_of_a_very_long_thread_is_read(repo, update):
    issue = repo.open_issue(*NO_TEXT)
    for _ in range(40):
        issue.comment(fenced(("step 1 loss 0.5 " * 40 + "\n") * 100))
    issue.comment(EVALUATOR)
    update(issue)
    assert said(issue) == [ANSWER]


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
