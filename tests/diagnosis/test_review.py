"""What a model's verdict changes about a reply, and what it cannot."""

import cmarkgfm
import pytest

from bot.diagnosis.diagnose import candidates_to_review, diagnose
from bot.diagnosis.model import Options, Review
from bot.report.reader import read_report
from tests.cli.replay.history import crash
from tests.review.samples import PAGE, section, thread
from tests.triage.reports import KNOWN, NO_TEXT, QUESTION, RULE

LIVE = Options(withholds_advice=True)
GENERAL = (
    "It stops",
    crash("ValueError: (InvalidArgument) Broadcast dimension mismatch. Operands could not be broadcast"),
)


@pytest.mark.parametrize(("report", "subject"), [(KNOWN, RULE), (NO_TEXT, "ask")])
def test_it_drops_what_would_have_been_posted(catalog, report, subject):
    dropped = diagnose(read_report(*report), catalog, LIVE, [thread(1, sure=True)], Review(subject=subject))
    assert (dropped.reply, dropped.dropped) == (None, subject)
    assert [held.reason for held in dropped.held_back] == ["dropped-in-review"] * 2
    kept = diagnose(read_report(*report), catalog, LIVE, review=Review(subject=subject, keeps_subject=True))
    assert kept == diagnose(read_report(*report), catalog, LIVE)


def test_it_says_nothing_of_advice_that_it_did_not_see(catalog):
    assert diagnose(read_report(*KNOWN), catalog, LIVE, review=Review(subject="ask")).answer.rule == RULE


def test_it_lets_through_general_checks_and_a_less_sure_thread(catalog):
    report, threads = read_report(*GENERAL), [thread(1), thread(2)]
    assert diagnose(report, catalog, LIVE, threads).reply is None
    subject = candidates_to_review(report, catalog, LIVE, threads, ()).subject
    reviewed = diagnose(report, catalog, LIVE, threads, Review(subject=subject, keeps_subject=True, threads=(("", 2),)))
    assert (reviewed.answer.rule, [link.number for link in reviewed.links]) == ("shape-mismatch", [2])


@pytest.mark.parametrize(
    ("report", "options", "link"),
    [
        (KNOWN, {"causes": False, "links": False}, {}),
        (KNOWN, {"muted_rules": {RULE}}, {"bait": True}),
        (GENERAL, {"general_checks": False}, {"unanswered": True, "is_open": False}),
        (NO_TEXT, {"asks": False}, {"bait": True}),
        (KNOWN, {"keeps_out": "skipped-label"}, {}),
    ],
)
def test_what_it_cannot_overrule_is_neither_shown_to_it_nor_posted(catalog, report, options, link):
    report, threads = read_report(*report), [thread(1, **link)]
    subject = candidates_to_review(report, catalog, LIVE, (), ()).subject
    options = LIVE.model_copy(update=options)
    shown = candidates_to_review(report, catalog, options, threads, ())
    assert subject and not shown.subject and not shown.threads
    review = Review(subject=subject, keeps_subject=True, threads=(("", 1),))
    assert diagnose(report, catalog, options, threads, review).reply is None


def test_the_reply_from_the_docs(catalog):
    diagnosis = diagnose(read_report(*QUESTION), catalog, LIVE, review=Review(sections=(section(),)))
    url = f"{PAGE}#exportamodel"
    assert diagnosis.reply.startswith(f"**This may answer it**\n\n- Docs: [Deploying › Export a model]({url})\n\n<sub>")
    public = diagnosis.public()
    assert public["docs"] == [{"path": "docs/export.md", "heading": "Export a model", "url": url}]
    assert (public["labels"], public["posted"]) == (["triage/in-docs"], True)


def test_a_heading_stays_text(catalog):
    heading = "a](x.html) <img src=y.png> `__init__` *b* @all \\"
    review = Review(sections=(section(heading, parents=()),))
    page = cmarkgfm.github_flavored_markdown_to_html(diagnose(read_report(*QUESTION), catalog, review=review).reply)
    assert ">a](x.html) &lt;img src=y.png&gt; `__init__` *b* @\u200ball \\</a>" in page
