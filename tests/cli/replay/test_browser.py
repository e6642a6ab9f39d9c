"""The HTML report in Chromium."""

import pytest
from playwright.sync_api import expect

from bot.cli.replay.markdown import reply_html
from tests.cli.replay.history import HISTORY, crash, export, issue, run

# Relative addresses: were one to come alive, it would be noticed, and reach only the test's own folder.
MARKUP = "</samp></script><script>window.ran=1</script><img src=x.png onerror=window.ran=1>\"'> ![a](y.png) {{ 7*7 }}"


def report(folder, records):
    path = folder / "report.html"
    assert run("replay", export(folder, records), "--html", path).exit_code == 0
    return path.as_uri()


def titles(page):
    return page.locator("#list .title:visible")


def test_the_filter(page, tmp_path):
    page.goto(report(tmp_path, HISTORY))
    expect(titles(page)).to_have_text([record["title"] for record in HISTORY])

    page.get_by_role("combobox", name="Result").select_option("Answered")
    expect(titles(page)).to_have_text(["Import fails", "Training stops"])
    page.get_by_role("combobox", name="Paddle").select_option("3.0")
    expect(titles(page)).to_have_text(["Training stops"])
    expect(page.get_by_role("status")).to_have_text("1 of 7 issues")
    page.get_by_role("combobox", name="Family").select_option("api-removed")
    expect(page.get_by_role("status")).to_have_text("No issue matches this filter")

    page.get_by_role("button", name="Clear").click()
    for words, found in [
        ("MANIFEST shard", ["Shard trouble", "分片出错"]),
        ("分片", ["分片出错"]),
        ("#4", ["Odd error"]),
    ]:
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(titles(page)).to_have_text(found)

    page.get_by_role("link", name="api-removed").click()
    expect(titles(page)).to_have_text(["Import fails"])
    page.get_by_label("Open all replies").check()
    expect(page.locator(".reply:visible")).to_contain_text("paddle.fluid")
    expect(page.locator(".label:visible")).to_have_text("triage/api-removed")

    expect(page.locator("#groups samp")).to_contain_text(["has no manifest", "glyph atlas"])
    page.locator("#groups").get_by_role("link", name="2 issues").click()
    expect(titles(page)).to_have_text(["Shard trouble", "分片出错"])


def test_totals_and_charts(page, tmp_path):
    page.goto(report(tmp_path, HISTORY))
    expect(page.locator(".share")).to_have_text(["29% 2 issues", "14% 1 issue", "57% 4 issues", "14% 1 issue"])
    expect(page.locator("#family-rows tr")).to_have_text(
        ["api-removed Cause found: 1 1", "cudnn-failure Family only: 1 1"]
    )
    expect(page.locator("#series-rows th")).to_have_text(["3.0", "2.6"])
    widths = page.locator("#overview rect").evaluate_all("bars => bars.map(bar => bar.width.baseVal.value)")
    assert [round(7 * width / sum(widths), 2) for width in widths] == [1, 1, 1, 3, 1]


def test_a_long_list_comes_in_pages_and_the_filter_sees_it_all(page, tmp_path):
    page.goto(report(tmp_path, [issue(number, f"Request {number}", "Please add it.") for number in range(1, 61)]))
    expect(page.get_by_role("status")).to_have_text("60 of 60 issues; showing the first 25")
    page.get_by_role("searchbox").fill("#59")
    expect(titles(page)).to_have_text(["Request 59"])
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Show more issues").click()
    expect(titles(page)).to_have_count(60)
    expect(page.locator(":focus")).to_contain_text("Request 26")
    expect(page.get_by_role("button", name="Show more issues")).to_be_hidden()


@pytest.mark.parametrize("policy", ["enforced", "bypassed"])
def test_issue_text_stays_text(page, tmp_path, policy):
    """Escaping has to hold by itself, without the content security policy."""
    secret = "ghp_" + "a" * 36
    known = "OSError: CUDNN_STATUS_INTERNAL_ERROR in "
    records = [
        issue(1, MARKUP, crash(known + MARKUP)) | {"url": "javascript:window.ran=1"},
        issue(None, secret, crash(f"RuntimeError: {secret} {MARKUP}"))
        | {"id": MARKUP, "url": 'http://127.0.0.1/"><b>'},
    ]
    page = page.context.browser.new_page(bypass_csp=policy == "bypassed")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    address = report(tmp_path, records)
    page.goto(address)
    page.get_by_label("Open all replies").check()

    expect(titles(page)).to_have_text([MARKUP, "***"])
    expect(page.locator("#groups samp")).to_contain_text("</samp></script><script>")
    expect(page.locator(".reply")).to_contain_text("</samp></script>")
    assert (page.locator("script").count(), page.locator("img, [onerror], [href^=javascript]").count()) == (1, 0)
    assert (page.evaluate("window.ran"), requests, complaints) == (None, [address], [])
    assert secret not in page.content()


def test_the_policy_stops_markup_that_got_through(page, tmp_path):
    address, path = report(tmp_path, HISTORY), tmp_path / "report.html"
    (tmp_path / "extra.css").write_text("h1 { display: none }")
    extra = "<script>window.ran=1</script><link rel=stylesheet href=extra.css><style>h1 { display: none }</style>"
    path.write_text(path.read_text(encoding="utf-8").replace("<main>", f"<main>{extra}"), encoding="utf-8")
    page.goto(address)
    assert page.evaluate("window.ran") is None
    expect(page.locator("h1")).to_be_visible()


def test_a_phone_needs_no_sideways_scrolling(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(report(tmp_path, [*HISTORY, issue(8, "W" * 250, crash("RuntimeError: " + "W" * 400))]))
    page.get_by_label("Open all replies").check()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_rules_own_markup_is_limited_to_the_replys_frame():
    html = reply_html(
        "<details>\n<summary>More</summary>\n\n![a](y.png) <img src=y> <sub id=x>[b](javascript:1)\n\n</details>"
    )
    assert "<details>\n<summary>More</summary>" in html
    assert not any(live in html for live in ("<img", "<sub ", 'href="javascript'))
