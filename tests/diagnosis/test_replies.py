"""What the shipped rules say, to whom, and how safely."""

import html.parser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options as Markdown
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.escaping import inert_code, mask
from bot.diagnosis.model import Options
from bot.diagnosis.reply import notice
from bot.report.reader import read_report
from tests.support.samples import FIRST

HOLDER = "RuntimeError: (PreconditionNotMet) Tensor holds no memory. [Hint: holder_ should not be null.]"
CAUSES = {
    "evaluator": "evaluator-not-reset",
    "reader-end": "reader-exhausted",
    "dynamic-rnn": "gpu-sum-empty-input",
    "gradient-clip": "gradient-clip",
}


@pytest.fixture
def run(catalog):
    return lambda body, title="", **options: diagnose(read_report(title, body), catalog, Options(**options))


def labels(diagnosis):
    return [label.name for label in diagnosis.labels]


@pytest.mark.parametrize("name", CAUSES)
def test_each_first_report_gets_its_own_cause_in_chinese(run, name):
    diagnosis = run(FIRST[name])
    assert (diagnosis.findings[0].rule, diagnosis.language) == (CAUSES[name], "zh")
    assert "可能的原因" in diagnosis.reply


@pytest.mark.parametrize("body", [*FIRST.values(), HOLDER], ids=[*FIRST, "checks"])
def test_a_reply_leads_with_what_to_do_and_ends_with_what_was_read(run, body):
    heading, steps, *_, facts, _ = (reply := run(body, language="en").reply).split("\n\n")
    assert heading in ("**Try this**", "**This may help**", "**Worth checking**")
    assert steps.startswith("1. ")
    assert facts.startswith("Read from your report: ")
    assert "not given" not in reply
    assert "未提供" not in run(body, language="zh").reply


def test_the_first_reports_facts_and_fingerprints(run):
    reports = {name: run(text).report for name, text in FIRST.items()}
    evaluator = reports["evaluator"].environment
    assert (evaluator.gpu_model, evaluator.cards, evaluator.paddle_version) == ("K40", "single", None)
    assert reports["dynamic-rnn"].environment.paddle_version == "1.5"
    assert len({report.signature.fingerprint for report in reports.values()}) == 4


def test_the_three_required_checks(run):
    shown, _, folded = run(FIRST["gradient-clip"], language="en").reply.partition("<details>")
    assert shown.index("AllReduce") < shown.index("`set_gradient_clip` after `clone(for_test=True)`")
    assert "feed all inputs" in folded
    # The last release that runs this code has the fault too.
    assert "upgrading Paddle far enough means porting your code" in folded


@pytest.mark.parametrize(
    ("facts", "upgrade"),
    [
        ("paddle 2.6.1", "3.3.1"),
        ("paddle 3.3.1", None),
        ("paddle develop", None),
        ("paddle 1.5.1", "2.4.2"),
        ("paddle 2.3.2\npython 3.7", "2.5.2"),
        ("paddle 1.8.5\n\nrnn = fluid.layers.DynamicRNN()", "2.4.2"),
        ("paddle 2.4.2\n\nrnn = fluid.layers.DynamicRNN()", None),
    ],
)
def test_an_upgrade_keeps_the_reporters_code_running(run, facts, upgrade):
    reply = run(f"{facts}\n\n{HOLDER}", language="en").reply
    assert f"upgrading Paddle to `{upgrade}`" in reply if upgrade else "upgrading" not in reply


def test_another_log_in_a_comment_leaves_the_cause_alone(catalog):
    report = read_report("", FIRST["gradient-clip"], [FIRST["evaluator"].partition("问题描述")[2]])
    assert (diagnose(report, catalog).findings[0].rule, report.deduced_paddle_version.last) == ("gradient-clip", "1.5")


def test_the_whole_log_in_a_comment_completes_a_quoted_error(catalog):
    report = read_report("报错", "EnforceNotMet: holder_ should not be null", [FIRST["evaluator"]])
    assert diagnose(report, catalog).findings[0].rule == "evaluator-not-reset"


def test_a_comments_error_leaves_a_complaint_alone(catalog):
    assert diagnose(read_report("Training is slow", "Three times slower.", [HOLDER]), catalog).reply is None


def test_json_masks_secrets_too(run):
    assert run("OSError: bad token=abcdef123456").public()["signature"]["message"] == "bad token=***"


def test_a_family_alone_names_no_cause_and_three_checks_at_most(run):
    diagnosis = run(f"paddle 2.6.1\n{HOLDER}", language="en")
    assert [finding.rule for finding in diagnosis.findings] == ["tensor-not-initialized"]
    assert "cause:" not in diagnosis.reply
    assert "\n3. " in diagnosis.reply
    assert "\n4. " not in diagnosis.reply


def test_labels(run):
    assert labels(run(FIRST["evaluator"])) == ["triage/tensor-not-initialized"]
    assert labels(run("两张卡\n" + FIRST["gradient-clip"], label_prefix="bot:")) == [
        "bot:tensor-not-initialized",
        "bot:known-bug",
        "bot:multi-card",
    ]


def test_only_what_is_absent_is_asked_for(run):
    assert run(HOLDER).missing == ("paddle_version", "paddle_build")
    assert "pip show" in run(HOLDER).reply
    complete = run(f"paddlepaddle 3.3.1\n{HOLDER}")
    assert complete.missing == ()
    assert "pip show" not in complete.reply


def test_a_failure_with_no_error_text_is_asked_for_it(run):
    assert run("It crashes").missing == ("error_text", "paddle_version")
    diagnosis = run("paddle 2.6.1\nWhen I start the training, the program crashes with an error.")
    assert (diagnosis.missing, labels(diagnosis)) == (("error_text",), ["triage/needs-info"])


@pytest.mark.parametrize("body", ["KeyError: 'a'", "How do I export a model?", f"### Feature request\n\n{HOLDER}"])
def test_silence(run, body):
    diagnosis = run(body)
    assert (diagnosis.reply, diagnosis.labels, diagnosis.missing) == (None, (), ())


def test_a_command_is_always_answered(run):
    assert "No known error" in run("I get\n\nKeyError: 'a'", commanded=True).reply
    assert "No known error" in run("How do I export a model?", commanded=True).reply


def test_a_bare_message_is_known_without_its_class(run):
    assert run("", title="Tensor holds no memory").findings[0].family == "tensor-not-initialized"
    assert run("", title='What does "Tensor holds no memory" mean?').reply is None


def test_a_pasted_message_is_known_under_a_question(run):
    assert run("`Tensor holds no memory`", title="What should I do?").outcome == "answer"


def test_a_warning_counts_only_where_nothing_else_can_be_the_error(run):
    report = (
        "It fails:\n\na.py:1: UserWarning: You are using GPU version Paddle, but your CUDA device is not set properly."
    )
    assert run(report).findings[0].family == "gpu-unavailable"
    assert run(f"{report}\n\n![](https://example.com/error.png)").outcome == "ask"


def test_with_no_prose_the_reply_is_in_both_languages(run):
    reply = run(HOLDER).reply
    assert reply.index("自动生成") < reply.index("A tensor holds no data")


def test_a_deduced_version_is_presented_as_one(run):
    assert "Paddle 1.6 (judging by the log)" in run(FIRST["evaluator"], language="en").reply


def test_switching_rules_off(run):
    assert run(FIRST["evaluator"], disabled_rules={"evaluator-not-reset"}).findings[0].rule == "tensor-not-initialized"
    assert run(FIRST["evaluator"], disabled_rules={"tensor-not-initialized"}).reply is None


def test_links_leave_no_note_on_other_issues(run):
    reply = run(FIRST["evaluator"]).reply
    assert "(https://redirect.github.com/PaddlePaddle/Paddle/issues/24386)" in reply


def test_an_error_from_a_screenshot_is_quoted_as_such(catalog):
    known = diagnose(read_report("It crashes", "", screenshots=[HOLDER]), catalog)
    assert "read from your screenshot" in known.reply
    assert "`(PreconditionNotMet) Tensor holds no memory.`" in known.reply
    assert diagnose(read_report("It crashes", "", screenshots=["KeyError: 'a'"]), catalog).outcome == "ask"


class Page(html.parser.HTMLParser):
    """A reply as GitHub renders it: its tags, and its text outside code."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.live_text, self.in_code = set(), "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options=Markdown.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.in_code |= tag == "code"

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_data(self, data):
        self.live_text += "" if self.in_code else data


HOSTILE = [
    "@octocat",
    "#123",
    "<script>",
    "`",
    "``",
    "|",
    "{{ 7*7 }}",
    "<!-- paddle-triage",
    "![a](b)",
    "\\",
    "\n",
    "*",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(HOSTILE) | st.text(max_size=4)).map("".join))
def test_any_text_stays_inside_its_code_span(text):
    code = inert_code(text)
    page = Page(f"before {code} after")
    assert (page.tags, page.live_text.split()) == ({"p", "code"}, ["before", "after"])
    assert "<!--" not in code


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_reporters_text_stays_text_in_a_reply(run, language):
    hostile = "@octocat #123 <script> ` | {{ 7*7 }} <!-- paddle-triage"
    replies = [
        run(f"RuntimeError: Tensor holds no memory {hostile} x", language=language).reply,
        run(f"KeyError: {hostile} x", language=language, commanded=True).reply,
        notice("broken_config", language, hostile),
    ]
    for reply in replies:
        page = Page(reply)
        assert "{{ 7*7 }}" in reply
        assert "script" not in page.tags
        assert not any(text in page.live_text for text in ("octocat", "#123", "49"))
        assert not any(text in reply for text in ("@octocat", "<!--"))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("bad ghp_" + "a1" * 18, "bad ***"),
        ("bad ghs_123_eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOjF9.c2ln", "bad ***"),
        ("https://me:hunter2@example.com/a", "https://me:***@example.com/a"),
        ("password='hunter2', n=1", "password='***', n=1"),
        ('PASSWORD = "my pass word"', 'PASSWORD = "***"'),
        ("private_key=abcdefgh12 auth=abcdef123456", "private_key=*** auth=***"),
        ("https://token1234567890abcdef@example.com/a", "https://***@example.com/a"),
        ("GET /a?access_token=abcdef123456&x=1", "GET /a?access_token=***&x=1"),
        ("Authorization: Bearer abcdef123456", "Authorization: Bearer ***"),
        ("KeyError: 'token_type_ids'", "KeyError: 'token_type_ids'"),
    ],
)
def test_secrets_are_masked(text, masked):
    assert mask(text) == masked
    assert inert_code(text) == f"`{masked}`"


@pytest.mark.parametrize(
    "body",
    [
        "Training fails: it just hangs. There is no segmentation fault and no message.",
        "训练报错了，显存不足的问题已经解决，现在是别的错",
        "The prediction fails. I already fixed the DLL load failed problem; now it stops later.",
        "Training fails: it hangs, with no segfault and no message.",
        "预测失败，没有报非法指令，也没有任何输出",
        "The demo fails on my board. Is this a CMake Error or something else?",
        "模型导出失败。之前显存不够，所以换了小模型。",
        "训练报错，是不是显存不足？",
    ],
)
def test_an_error_that_is_denied_guessed_or_over_is_not_diagnosed(run, body):
    diagnosis = run(body)
    assert (diagnosis.findings, diagnosis.report.signature) == ((), None)


def test_a_failure_in_the_executor_gets_no_step_for_a_predictor(run):
    reply = run("""Traceback (most recent call last):
  File "predictor.py", line 9, in <module>
    out = exe.run(program, feed=batch)
  File "/venv/lib/python3.7/site-packages/paddle/fluid/executor.py", line 1108, in run
    return_merged=return_merged)
Exception: 'feed_targets' does not have mask variable""").reply
    assert "Add `mask` to the `feed`" in reply
    assert "input handle" not in reply


@pytest.mark.parametrize(("host", "is_told"), [("127.0.0.1", False), ("10.0.0.2", True)])
def test_only_a_job_on_several_machines_is_told_to_check_the_network(run, host, is_told):
    log = f"server not ready, wait 3 sec to retry...\nnot ready endpoints:['{host}:6171']"
    reply = run(f"python -m paddle.distributed.launch train.py\n{log}", commanded=True).reply
    assert ("NCCL_SOCKET_IFNAME" in reply) == is_told
