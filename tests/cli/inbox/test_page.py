"""The inbox's page in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.cli.inbox.records import date_of, every_section, opened, wave
from tests.cli.replay.history import MARKUP, export, run

pytestmark = pytest.mark.slow


@pytest.fixture
def show(page, tmp_path):
    def open_page(records, *options):
        path = tmp_path / "inbox.html"
        assert run("inbox", export(tmp_path, records), "--html", path, "--as-of", date_of(0), *options).exit_code == 0
        page.goto(path.as_uri())

    return open_page


def test_the_sections_their_links_and_a_long_list(page, show):
    show([*every_section(), *(opened(number, 70, title=f"Note {number}") for number in range(10, 30))])
    expect(page.locator(".share b")).to_have_text(["1", "1", "2", "24", "1", "2"])
    expect(page.locator("#rising")).to_contain_text("Raised in check.py:check_version. Shared versions: Paddle 3.0.0.")
    expect(page.locator("#rising a").first).to_have_attribute("href", "https://github.com/acme/ocr/issues/3")
    answer = page.get_by_role("link", name="See the answer")
    expect(answer).to_have_attribute("href", "https://github.com/acme/ocr/issues/1#issuecomment-90")
    waiting = page.locator("#waiting-on-maintainer li:visible")
    expect(waiting).to_have_count(10)
    page.get_by_role("button", name="Show more").click()
    expect(waiting).to_have_count(24)


@pytest.mark.parametrize(("language", "heading"), [("zh", "正在增多的问题"), ("en", "Rising")])
def test_a_reporters_text_stays_text_and_the_page_fits_a_phone(page, show, language, heading):
    secret = "ghp_" + "a1B2" * 9
    hostile = wave(f"ValueError: {MARKUP}", 10, file="ppocr/<script>.py", function="cut")
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    show([*every_section(), *hostile, opened(20, 99, title=f"{MARKUP} {secret} {'x' * 90}")], "--lang", language)
    expect(page.locator("#rising h2")).to_have_text(heading)
    expect(page.locator("#waiting-on-maintainer bdi").first).to_contain_text(MARKUP)
    expect(page.locator("#rising")).to_contain_text("<script>window.ran=1</script>")
    expect(page.locator("#rising")).to_contain_text("<script>.py:cut")
    assert (page.evaluate("window.ran"), page.locator("img").count(), len(loaded)) == (None, 0, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert secret not in page.content()
