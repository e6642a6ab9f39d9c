"""The stats page in Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.cli.replay.history import crash
from tests.cli.replay.test_browser import MARKUP
from tests.support.indexed import solved
from tests.triage.reports import KNOWN, NO_TEXT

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
    liked.created_at -= timedelta(weeks=2)
    ask = answered(NO_TEXT).answers[0]
    for number in range(30):
        repo.open_issue(f"Filler {number}", "").comment(ask.body, ask.author, timedelta(weeks=1))
    for _ in range(3):
        repo.open_issue("Odd", crash("RuntimeError: the glyph atlas is sealed"))
    repo.issues[36].close()
    solved(repo)
    show()

    expect(page.locator(".columns text")).to_have_text(["1", "30", "2"])
    worst = page.locator(".figures tbody tr").first
    expect(worst.locator("td")).to_have_text(["2", "1", "0", "1"])
    address = f"https://github.com/acme/ocr/issues/1#issuecomment-{wrong.answers[0].id}"
    expect(worst.get_by_role("link", name="#1")).to_have_attribute("href", address)
    expect(page.locator("#groups .times b")).to_have_text(["2", "1"])
    expect(page.locator("#groups samp").first).to_have_text("RuntimeError: the glyph atlas is sealed")

    titles = page.locator("#answer-list li:visible bdi")
    expect(titles).to_have_count(25)
    page.get_by_role("button", name="Show more").click()
    expect(titles).to_have_count(33)
    worst.get_by_role("link", name=RULE).click()
    expect(titles).to_have_text(["Called wrong", "训练报错"])
    page.get_by_role("combobox", name="Verdict").select_option("Helped")
    expect(titles).to_have_text(["训练报错"])
    page.get_by_role("searchbox").fill("called")
    expect(page.get_by_role("status")).to_have_text("Matching answers: 0")
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("searchbox").fill("WRONG #1")
    expect(titles).to_have_text(["Called wrong"])


def test_a_reporters_text_stays_text_and_the_chinese_page_fits_a_phone(page, repo, answered, show):
    secret = "ghp_" + "a1B2" * 9
    answered((f"{MARKUP} {secret} {'x' * 120}", KNOWN[1]), ("/diagnose wrong", "maintainer"))
    repo.open_issue(MARKUP, crash(f"ValueError: {MARKUP}"))
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    show("--lang", "zh")
    expect(page.locator("#answer-list bdi")).to_contain_text(MARKUP)
    expect(page.locator("#groups")).to_contain_text("<script>window.ran=1</script>")
    expect(page.get_by_role("heading", level=1)).to_have_text("机器人的回复效果如何")
    assert (page.evaluate("window.ran"), page.locator("img").count(), len(loaded)) == (None, 0, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert secret not in page.content()
