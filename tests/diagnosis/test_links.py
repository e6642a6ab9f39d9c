"""Which earlier threads a reply links to, and how it words them."""

import re

import cmarkgfm
import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.diagnosis.related import Fix, RelatedThread
from bot.report.reader import read_report

HOME = "https://github.com/PaddlePaddle/PaddleVideo/issues"
QUIET = HOME.replace("//", "//redirect.")
REPORT = read_report("Export fails", "It stops with this error:\n```\nKeyError: 'num_seg'\n```")


def thread(number, **fields):
    defaults = {"url": f"{HOME}/{number}", "title": "Export fails", "sure": True, "same_error": True}
    return RelatedThread(number=number, **defaults | fields)


def test_the_reply_to_an_unknown_error_with_twins(catalog):
    fix = Fix(url=f"{HOME}/412#issuecomment-9", basis="reporter")
    related = [thread(412, is_open=False, fix=fix), thread(655, title="导出模型报错", is_open=True)]
    diagnosis = diagnose(REPORT, catalog, related=related)
    assert diagnosis.reply.split("\n\n")[:2] == [
        "**This may answer it**",
        f"- [Issue 412]({QUIET}/412) `Export fails` has the same error; its reporter confirmed [this fix]({QUIET}/412#issuecomment-9).\n"  # noqa: E501
        f"- [Issue 655]({QUIET}/655) `导出模型报错` has the same error; it is still open.",
    ]
    public = diagnosis.public()
    assert (diagnosis.outcome, public["findings"], public["labels"]) == ("unknown", [], ["triage/seen-before"])
    assert [(link["number"], link["fix_url"]) for link in public["related"]] == [(412, fix.url), (655, None)]


@pytest.mark.parametrize(("commanded", "numbers"), [(False, [2, 3]), (True, [2, 3, 5, 6, 7])])
def test_two_sure_links_and_on_command_three_less_sure(catalog, commanded, numbers):
    dead_end = thread(1, is_open=False, unanswered=True)
    related = [dead_end, *(thread(number, sure=number < 5) for number in range(2, 9))]
    diagnosis = diagnose(REPORT, catalog, Options(commanded=commanded), related)
    assert [int(number) for number in re.findall(r"\[Issue (\d+)\]", diagnosis.reply)] == numbers
    assert ("I am not sure" in diagnosis.reply) == commanded
    assert [link["number"] for link in diagnosis.public()["related"]] == [1, 2, 3]


def test_a_closed_thread_with_no_answer_is_named_only_on_command(catalog):
    related = [thread(1, is_open=False, unanswered=True)]
    unasked = diagnose(REPORT, catalog, related=related)
    assert (unasked.reply, unasked.labels) == (None, ())
    assert "it got no answer." in diagnose(REPORT, catalog, Options(commanded=True), related).reply


def test_an_unlikely_thread_or_a_bait_is_not_named_even_on_command(catalog):
    related = [thread(1, sure=False, bait=True), thread(2, sure=False), thread(3, sure=False, likelihood=0.1)]
    assert [link.number for link in diagnose(REPORT, catalog, Options(commanded=True), related).links] == [2]


@pytest.mark.parametrize("basis", ["reporter", "others", "accepted", "pull_request", "suggested"])
def test_each_kind_of_fix_is_linked_in_both_languages(catalog, basis):
    related = [thread(1, kind="discussion", fix=Fix(url=f"{HOME}/1#issuecomment-9", basis=basis))]
    reply = diagnose(REPORT, catalog, Options(language="both"), related).reply
    assert reply.count(f"]({QUIET}/1#issuecomment-9)") == 2


def test_an_old_title_or_address_brings_nothing_alive(catalog):
    title = "` @all #12 <img src=x> [fix](https://example.com/fix.zip)\n<!-- paddle-triage:v9 --> password=hunter22"
    related = [thread(1, title=title, url=f"{HOME}/1) @all", fix=Fix(url="javascript:alert(1)", basis="others"))]
    reply = diagnose(REPORT, catalog, related=related).reply
    live = re.sub("<code>.*?</code>", "", cmarkgfm.github_flavored_markdown_to_html(reply))
    assert [sign for sign in ("@", "#12", "<img", "<a ", "hunter22") if sign in live] == []
    assert "hunter22" not in reply
    assert "<!--" not in reply
