"""Logs and pictures that are attached to an issue."""

import time

import pytest

from bot.attachments.fetch import signed_addresses
from bot.attachments.logs import archives
from bot.github.errors import RetryLater
from bot.github.issues import IssueApi
from tests.attachments.logs.files import ECHO, LOG, SAVED, STEPS, launch, zipped
from tests.triage.reports import ALL_CHECKS, CONFIG, EVALUATOR, FAMILY, KNOWN, NEEDS_INFO, NO_TEXT, RULE, STRANGE, said

pytestmark = pytest.mark.slow

ANSWER, ASK = ("issue", "tensor-not-initialized"), ("issue", "ask")


@pytest.fixture(autouse=True)
def all_checks(repo):
    repo.files[CONFIG] = ALL_CHECKS


@pytest.fixture
def settle(update):
    """Updates an issue as the server does: coming back until its files are read."""

    def update_when_read(issue, *triage):
        deadline = time.monotonic() + 30
        while True:
            try:
                return update(issue, *triage)
            except RetryLater:
                assert time.monotonic() < deadline
                time.sleep(0.01)

    return update_when_read


def link(github, name, data):
    return f"[{name}]({github.attach(data, name)})"


def report(repo, *links):
    return repo.open_issue(NO_TEXT[0], "\n\n".join([NO_TEXT[1], *links]))


def downloads(github):
    return [request.path.rpartition("/")[2] for request in github.requests if "/files/" in request.path]


@pytest.mark.parametrize("name", SAVED)
def test_an_attached_log_is_answered_and_downloaded_once(github, repo, settle, name):
    issue = report(repo, link(github, name, SAVED[name]))
    settle(issue)
    assert (said(issue), set(issue.labels), downloads(github)) == ([ANSWER], {FAMILY}, [name])


@pytest.mark.parametrize("occasion", ["issue", "command"])
def test_a_log_is_read_where_the_text_gives_only_advice_that_is_held_back(github, repo, settle, occasion):
    repo.files[CONFIG] = "general_checks = false"
    attached = link(github, "train.log", EVALUATOR.encode())
    issue = repo.open_issue("报错", f"It fails with Tensor holds no memory, see the log\n\n{attached}")
    if occasion == "command":
        issue.comment("/diagnose")
    settle(issue)
    assert said(issue) == [(occasion, RULE)]


def test_the_worker_that_failed_is_found_among_the_others(github, repo, settle):
    notice = "```\nABORT!!! Out of all 64 trainers, the trainer process with rank=[41] was aborted.\n```"
    issue = report(repo, notice, link(github, "log.zip", zipped(launch())))
    settle(issue)
    assert said(issue) == [ANSWER]


def test_of_logs_attached_one_by_one_the_root_error_wins(github, repo, settle):
    issue = report(repo, link(github, "workerlog.0", LOG.encode()), link(github, "workerlog.1", ECHO.encode()))
    settle(issue)
    assert said(issue) == [ANSWER]


def test_an_error_in_the_middle_of_a_log_is_answered(github, repo, settle):
    issue = report(repo, link(github, "train.log", (STEPS * 3000 + LOG + STEPS * 3000).encode()))
    settle(issue)
    assert said(issue) == [ANSWER]


def test_an_unknown_error_in_a_file_is_not_asked_for(github, repo, settle):
    issue = report(repo, link(github, "train.log", STRANGE.encode()))
    settle(issue)
    assert said(issue) == []


def test_a_file_in_reply_to_the_question_is_followed_up(github, repo, settle):
    issue = report(repo)
    settle(issue)
    issue.comment(f"日志见{github.attach(LOG.encode(), 'train.log')}，谢谢")
    settle(issue)
    assert [rule for _, rule in said(issue)] == ["ask", "tensor-not-initialized"]
    assert set(issue.labels) == {FAMILY}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "I could not download `a.zip`"),
        (zipped({"a.log": "x" * 2000}), "`a.zip` is too large"),
        (SAVED["logs.zip"][:-30], "I could not open `a.zip`"),
        (zipped({"model.onnx": "x"}), "I found no log in `a.zip`"),
        (zipped({"a.log": "step 1 loss 0.5"}), "I found no error in `a.zip`"),
    ],
    ids=["missing", "too large", "damaged", "no log", "no error"],
)
def test_the_question_says_what_became_of_a_file(github, repo, settle, monkeypatch, data, words):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    issue = report(repo, link(github, "a.zip", data))
    settle(issue)
    assert (said(issue), set(issue.labels)) == ([ASK], {NEEDS_INFO})
    assert words in issue.answers[0].body


@pytest.mark.parametrize(
    ("language", "error", "words"),
    [
        ("en", "", "I read only part of `a.log`"),
        ("zh", "", "附件 `a.log` 只读取了一部分"),
        ("en", LOG, "I read only part of the log"),
        ("zh", LOG, "日志只读取了一部分"),
        ("en", "KeyError: 'my_own_setting'\n", "I read only part of the log"),
    ],
    ids=["ask", "ask in Chinese", "answer", "answer in Chinese", "unknown"],
)
def test_the_reply_says_that_a_log_was_read_in_part(github, repo, settle, language, error, words):
    repo.files[CONFIG] = f'language = "{language}"'
    issue = report(repo, link(github, "a.log", (STEPS * 20_000 + error).encode()))
    issue.comment("/diagnose")
    settle(issue)
    assert words in issue.answers[0].body
    assert not any(claim in issue.answers[0].body for claim in ("I found no error in", "没有找到报错"))


def test_an_answer_outlasts_a_failed_download_but_not_the_link(github, repo, start, settle):
    issue = report(repo, link(github, "train.log", LOG.encode()))
    settle(issue)
    github.attachments.clear()
    assert settle(issue, start()).writes == ()
    issue.edit(body=NO_TEXT[1])
    settle(issue)
    assert said(issue) == [("issue", "withdrawn")]


def test_only_the_reporters_three_newest_logs_are_fetched(github, repo, settle):
    names = ["1.log", "2.log", "3.log", "4.log", "infer.cc.txt", "paper.pdf"]
    issue = report(repo, *(link(github, name, b"step 1") for name in names))
    issue.comment(link(github, "other.log", LOG.encode()), "bystander")
    issue.comment("/diagnose")
    settle(issue)
    assert sorted(downloads(github)) == ["2.log", "3.log", "4.log"]
    assert "I read only the three newest files." in issue.answers[0].body


def test_nothing_is_fetched_for_a_known_error_or_where_it_is_switched_off(github, repo, start, update):
    update(repo.open_issue(KNOWN[0], f"{KNOWN[1]}\n\n{link(github, 'train.log', LOG.encode())}"))
    repo.files[CONFIG] = "attachments = false"
    issue = report(repo, link(github, "train.log", LOG.encode()))
    update(issue, start())
    assert (said(issue), downloads(github)) == ([], [])


def test_a_private_pictures_signed_address_is_found_in_a_later_comment(github, repo, start):
    github.largest_page = 1
    first, second = github.attach(b"first", private=True), github.attach(b"second", private=True)
    issue = report(repo, f"![log]({first})")
    issue.comment("Here is more.")
    issue.comment(f'<img width="800" src="{second}" />')
    issue_api = IssueApi(start().github.api(issue.ref.repository), issue.ref, "")
    assert signed_addresses([first, second], issue_api.rendered_bodies()) == github.signed
