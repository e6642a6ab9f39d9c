"""The HTML report in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.cli.replay.history import ALL_CHECKS, HISTORY, MARKUP, SOLVED, comment, crash, export, issue, opened, run

pytestmark = pytest.mark.slow


def report(folder, records, *options):
    path = folder / "report.html"
    assert run("replay", export(folder, records), *ALL_CHECKS, "--html", path, *options).exit_code == 0
    return path.as_uri()


def titles(page):
    return page.locator("#list .title:visible")


def test_the_filter(page, tmp_path):
    page.goto(report(tmp_path, HISTORY))
    expect(titles(page)).to_have_text([record["title"] for record in HISTORY])

    page.get_by_role("combobox", name="Result").select_option("Answered")
    expect(titles(page)).to_have_text(["Import fails", "Training stops"])
    page.get_by_role("combobox", name="Paddle version").select_option("3.0")
    expect(titles(page)).to_have_text(["Training stops"])
    expect(page.get_by_role("status")).to_have_text("1 of 7 issues")
    page.get_by_role("combobox", name="Family").select_option("api-removed")
    expect(page.get_by_role("status")).to_have_text("0 of 7 issues")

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
    expect(page.locator("#list .label:visible")).to_have_text("triage/api-removed")


def test_a_reload_and_back_keep_the_filter(page, tmp_path):
    page.goto(report(tmp_path, HISTORY))
    page.get_by_role("link", name="Unknown error").click()
    expect(page.get_by_role("searchbox")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("shard")
    page.get_by_label("Open all replies").check()
    page.reload()
    expect(titles(page)).to_have_text(["Shard trouble"])
    expect(page.locator(".text:visible")).to_contain_text("shard 3")
    page.get_by_role("link", name="api-removed").click()
    expect(titles(page)).to_have_text(["Import fails"])
    page.go_back()
    expect(titles(page)).to_have_text(["Shard trouble"])
    page.go_back()
    expect(titles(page)).to_have_count(7)


def test_an_errors_count_is_that_of_the_list_that_it_opens(page, tmp_path):
    """One of the two gets a link, and a request that quotes the error is no failure."""
    request = issue(9, "建议：希望支持更清楚的提示", SOLVED["body"])
    page.goto(report(tmp_path, [HISTORY[3] | {"number": 8}, SOLVED, opened(4, 9, "an"), request]))
    expect(page.locator("#groups samp")).to_contain_text(["num_seg", "glyph atlas"])
    expect(page.locator("#list .error").filter(has_text="num_seg")).to_have_count(3)
    page.locator("#groups").get_by_role("link", name="2 issues").click()
    expect(titles(page)).to_have_text(["Export 1 fails", "Export 4 fails"])


def test_totals_and_charts(page, tmp_path):
    hang = issue(8, "Training gets hung with several GPUs", "It fails to go on after the first step, and gets stuck.")
    page.goto(report(tmp_path, [*HISTORY, hang]))
    expect(page.locator("h1")).to_have_text("The bot would speak on 4 of 8 issues (50%)")
    expect(page.locator(".share")).to_have_text(["25% 2 issues", "13% 1 issue", "12% 1 issue", "50% 4 issues"])
    expect(page.locator(".tile").last.locator("li")).to_have_text(
        ["Held back 0", "Unknown error 2", "Symptom only 1", "Not a failure 1"]
    )
    expect(page.locator("#family-rows tr")).to_have_text(
        ["api-removed Cause found: 1 1", "cudnn-failure Family only: 1 1"]
    )
    expect(page.locator("#series-rows th")).to_have_text(["3.0", "2.6"])
    widths = page.locator("#overview rect").evaluate_all("bars => bars.map(bar => bar.width.baseVal.value)")
    assert [round(8 * width / sum(widths), 2) for width in widths] == [1, 1, 1, 1, 2, 1, 1]


def test_a_long_list_comes_in_pages_and_the_filter_sees_it_all(page, tmp_path):
    page.goto(report(tmp_path, [issue(number, f"Request {number}", "Please add it.") for number in range(1, 61)]))
    expect(page.get_by_role("status")).to_have_text("60 of 60 issues; showing the first 25")
    page.get_by_role("searchbox").fill("#59")
    expect(titles(page)).to_have_text(["Request 59"])
    page.get_by_role("searchbox").fill("#5")
    expect(titles(page)).to_have_text(["Request 5"])
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Show more").click()
    expect(titles(page)).to_have_count(60)
    expect(page.locator(":focus")).to_contain_text("Request 26")
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()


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


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_phone_needs_no_sideways_scrolling(page, tmp_path, language):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(
        report(tmp_path, [*HISTORY, issue(8, "W" * 250, crash("RuntimeError: " + "W" * 400))], "--lang", language)
    )
    page.get_by_role("checkbox").check()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_page_shows_a_pair_side_by_side_with_what_people_answered(page, tmp_path):
    answered = opened(4, 9, "an", comments=[comment(10, "li", f"See the FAQ. {MARKUP}")])
    page.goto(report(tmp_path, [SOLVED, answered]))
    page.get_by_role("link", name="Link only").click()
    expect(titles(page)).to_have_text(["Export 4 fails"])
    page.get_by_label("Open all replies").check()
    expect(page.locator(".share").nth(2)).to_have_text("50% 1 issue")
    new, old = page.locator(".evidence:visible"), page.locator(".earlier")
    expect(new).to_contain_text("2024-03-09")
    expect(new.locator(".text")).to_contain_text(["KeyError: 'num_seg'", MARKUP])
    expect(old.locator(".fix")).to_contain_text("Set num_seg=8")
    assert new.bounding_box()["x"] + new.bounding_box()["width"] <= old.bounding_box()["x"]
    assert page.locator("img, [onerror]").count() == 0


def test_a_reply_whose_rule_cites_the_issue_is_marked(page, tmp_path, catalog):
    source = catalog.causes["api-removed"]["fluid-removed"].sources[0]
    page.goto(report(tmp_path, [HISTORY[0] | {"url": source}, HISTORY[0] | {"number": 2}]))
    expect(page.locator(".reply")).to_have_count(2)
    expect(page.locator("#list > li").first.locator(".cited")).to_be_visible()
    expect(page.locator(".cited")).to_have_count(1)


def test_the_page_follows_the_language(page, tmp_path):
    page.goto(report(tmp_path, HISTORY, "--lang", "zh"))
    expect(page.locator("h1")).to_have_text("机器人会回复 7 个 issue 中的 4 个（57%）")
    expect(page.locator(".earlier .byline")).to_contain_text("关联原因：报错相同")
    page.get_by_role("combobox", name="结果").select_option("回答")
    expect(page.get_by_role("status")).to_have_text("共 7 个 issue，符合条件的有 2 个")
