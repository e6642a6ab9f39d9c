"""A replay shows what the live bot would do, under the config that it is given."""

from typing import get_args

import pytest

from bot.cli.pages.wording import Words
from bot.diagnosis.model import Reason
from tests.cli.replay.history import export, lines_of, run
from tests.support.samples import FIRST

OPENED = {"number": 1, "author": {"login": "Mei"}, "createdAt": "2025-01-01T00:00:00Z"}
KNOWN = OPENED | {"title": "训练报错", "body": FIRST["evaluator"]}
NO_TEXT = OPENED | {"title": "Training crashes", "body": "When I start the training, it crashes with an error."}
QUOTED = OPENED | {"title": "报错", "body": "EnforceNotMet: holder_ should not be null"}
FAMILY = "triage/tensor-not-initialized"


def said(login, body, day=1, association="NONE"):
    when = f"2025-01-0{day}T01:00:00Z"
    return {"author": {"login": login}, "body": body, "createdAt": when, "authorAssociation": association}


LOG, LATE_LOG = said("Mei", FIRST["evaluator"]), said("Mei", FIRST["evaluator"], day=5)
MAINTAINER, BYSTANDER = said("li", "Which version?", association="MEMBER"), said("wu", "Try another card")


@pytest.fixture
def under(tmp_path):
    def run_under(config, command, record, *arguments):
        (tmp_path / "config.toml").write_text(config)
        source = export(tmp_path, record if command == "diagnose" else [record])
        return run(command, source, "--config", tmp_path / "config.toml", *arguments)

    return run_under


@pytest.mark.parametrize(
    ("config", "fields", "reason", "labels"),
    [
        ("", {"author_association": "MEMBER"}, "opened-by-a-maintainer", []),
        ('skip_authors = ["@mei"]', {}, "skipped-author", []),
        ('skip_labels = ["rfc"]', {"labels": [{"name": "RFC"}]}, "skipped-label", []),
        ('mode = "command"', {}, "commands-only", []),
        ('mode = "labels"', {}, "labels-only", [FAMILY]),
        ("causes = false", {}, "switched-off", [FAMILY, "triage/held-back"]),
    ],
)
def test_what_the_live_bot_would_not_post_is_held_back(under, config, fields, reason, labels):
    [line] = lines_of(under(config, "replay", KNOWN | fields, "--json"))
    assert (line["outcome"], line["reply"], line["labels"], line["result"]) == ("left-alone", None, labels, "cause")
    assert line["held_back"] == [{"what": "advice", "reason": reason}]


@pytest.mark.parametrize(
    ("record", "comments", "outcome", "reasons"),
    [
        (NO_TEXT, [LATE_LOG], "answered", []),
        (NO_TEXT, [BYSTANDER, LOG], "answered", []),
        (NO_TEXT, [MAINTAINER, LOG], "asked", []),
        (QUOTED, [said("wu", "Same here"), said("paddle-bot", "Thanks for your report"), LOG], "answered", []),
        (QUOTED, [BYSTANDER, LOG], "left-alone", ["another-person-has-replied"]),
        (QUOTED, [LATE_LOG], "left-alone", ["over-3-days-old"]),
        (KNOWN, [MAINTAINER, said("Mei", "paddle 1.6.2")], "answered", []),
    ],
)
def test_a_later_log_counts_only_while_the_bot_would_answer_it(under, record, comments, outcome, reasons):
    [line] = lines_of(under("general_checks = false", "replay", record | {"comments": comments}, "--json"))
    assert (line["outcome"], [held["reason"] for held in line["held_back"]]) == (outcome, reasons)


def test_a_dry_run_is_shown_as_it_would_be_live_in_its_language_and_with_its_labels(under):
    [line] = lines_of(under('mode = "dry-run"\nlanguage = "en"\nlabel_prefix = "bot:"', "replay", KNOWN, "--json"))
    assert (line["outcome"], line["language"], line["labels"]) == ("answered", "en", ["bot:tensor-not-initialized"])


@pytest.mark.parametrize(("language", "why"), [("en", "the config switches this"), ("zh", "配置里关闭了这类回复")])
def test_the_summary_and_the_page_say_why(under, tmp_path, language, why):
    page = tmp_path / "report.html"
    assert f"1  {why}" in under("causes = false", "replay", KNOWN, "--html", page, "--lang", language).stdout
    assert page.read_text(encoding="utf-8").count(why) == 2


def test_every_reason_has_words_in_both_languages():
    assert all(len(Words("replay", "both").each(f"held_{reason}")) == 2 for reason in get_args(Reason))


def test_diagnose_gives_held_back_advice_and_only_tells_of_a_held_back_ask(under):
    config = "causes = false\nasks = false"
    [advice], [ask] = (lines_of(under(config, "diagnose", record, "--json")) for record in (KNOWN, NO_TEXT))
    assert ("reset(exe)" in advice["reply"], advice["posted"]) == (True, False)
    assert (ask["reply"], ask["missing"], ask["held_back"]) == (None, [], [{"what": "ask", "reason": "switched-off"}])
    assert "Not posted unasked: the config switches" in under(config, "diagnose", KNOWN).stdout
    assert "The error is not asked for: the config switches" in under(config, "diagnose", NO_TEXT).stdout
    assert "The bot would post this unasked." in under("", "diagnose", KNOWN).stdout


@pytest.mark.parametrize("command", ["replay", "diagnose"])
def test_a_broken_config_is_refused(under, command):
    result = under('general_checks = "some"', command, KNOWN)
    assert (result.exit_code, result.stdout) == (2, "")
    assert 'config.toml: general_checks: should be true, false or "all"' in result.stderr
