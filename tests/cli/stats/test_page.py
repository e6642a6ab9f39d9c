"""The stats page in Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.cli.replay.history import MARKUP
from tests.triage.reports import KNOWN, NO_TEXT

pytestmark = pytest.mark.slow

RULE = "evaluator-not-reset"


@pytest.fixture
def show(page, commands, tmp_path):
    def open_page(*options):
        commands.index()
        commands.succeed("stats", "--html", tmp_path / "stats.html", *options)
        page.goto((tmp_path / "stats.html").as_uri())

    return open_page


def test_the_figures_and_the_filters(page, repo, answered, show):
    wrong = answered(("Called wrong", KNOWN[1]), ("/diagnose wrong", "maintainer"))
    liked = answered(("训练报错", KNOWN[1])).answers[0]
    liked.react("+1", "li")
    split = answered(("Opinions differ", KNOWN[1])).answers[0]
    split.react("+1", "li")
    split.react("-1", "wu")
    liked.created_at -= timedelta(weeks=2)
    ask = answered(NO_TEXT).answers[0]
    for number in range(30):
        repo.open_issue(f"Filler {number}", "").comment(ask.body, ask.author, timedelta(weeks=1))
    show()

    expect(page.locator(".tile")).to_contain_text(["Helped", "No verdict", "Mixed", "Did not help", "Wrong"])
    expect(page.locator(".share b")).to_have_text(["3%", "91%", "3%", "0%", "3%"])
    worst = page.locator(".figures tbody tr").first
    expect(worst.locator("td")).to_have_text(["3", "2", "1", "1", "50%"])

    titles = page.locator("#list li:visible bdi")
    expect(titles).to_have_count(25)
    page.get_by_role("button", name="Show more").click()
    expect(titles).to_have_count(34)
    worst.get_by_role("link", name=RULE).click()
    expect(titles).to_have_count(3)
    page.get_by_role("combobox", name="Verdict").select_option("Helped")
    expect(titles).to_have_text(["训练报错"])
    page.get_by_role("searchbox").fill("called")
    expect(page.get_by_role("status")).to_have_text("0 of 34 answers")
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("searchbox").fill("WRONG #1")
    expect(titles).to_have_text(["Called wrong"])
    address = f"https://github.com/acme/ocr/issues/1#issuecomment-{wrong.answers[0].id}"
    expect(page.locator("#list a:visible")).to_have_attribute("href", address)


@pytest.mark.parametrize("language", ["zh", "both"])
def test_a_reporters_text_stays_text_and_the_page_fits_a_phone(page, repo, answered, show, language):
    secret = "ghp_" + "a1B2" * 9
    answered((f"{MARKUP} {secret} {'x' * 120}", KNOWN[1]), ("/diagnose wrong", "maintainer"))
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    show("--lang", language)
    expect(page.locator("#list bdi")).to_contain_text(MARKUP)
    expect(page.get_by_role("heading", level=1)).to_contain_text("机器人的回复效果如何")
    assert (page.evaluate("window.ran"), page.locator("img").count(), len(loaded)) == (None, 0, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert secret not in page.content()
