"""A replay's issues as each other's history, and the evidence on its page."""

import pytest
from playwright.sync_api import expect

from tests.cli.replay.history import HISTORY, crash, export, issue, lines_of, run
from tests.cli.replay.test_browser import MARKUP, titles

ERROR = crash("KeyError: 'num_seg'")
FIX_URL = "https://github.com/acme/ocr/issues/1#issuecomment-11"


def opened(number, day, author, **fields):
    when = {"createdAt": f"2024-03-{day:02}T00:00:00Z", "author": {"login": author}}
    return issue(number, f"Export {number} fails", ERROR) | when | fields


def comment(day, author, body, url=None):
    return {"createdAt": f"2024-03-{day:02}T00:00:00Z", "author": {"login": author}, "body": body, "url": url}


SOLVED = opened(
    1,
    1,
    "mei",
    state="CLOSED",
    closedAt="2024-03-06T00:00:00Z",
    comments=[comment(4, "li", "Set num_seg=8 in the config.", FIX_URL), comment(5, "mei", "That solved it")],
)
THREADS = [SOLVED, opened(2, 2, "mei"), opened(3, 3, "wu"), opened(4, 9, "an")]


def related(folder, records, *options):
    lines = lines_of(run("replay", export(folder, records), "--json", *options))
    return {line["number"]: {link["number"]: link["fix_url"] for link in line["related"]} for line in lines}


@pytest.mark.parametrize("order", [1, -1])
def test_only_earlier_issues_by_others_and_the_comments_made_by_then_count(tmp_path, order):
    assert related(tmp_path, THREADS[::order]) == {
        1: {},
        2: {},
        3: {1: None, 2: None},
        4: {1: FIX_URL, 2: None, 3: None},
    }


def test_a_line_keeps_what_the_rules_did_and_gains_the_link(tmp_path):
    result = run("replay", export(tmp_path, [SOLVED, THREADS[3]]), "--json")
    line = lines_of(result)[1]
    link = {"number": 1, "url": SOLVED["url"], "title": "Export 1 fails", "sure": True, "fix_url": FIX_URL}
    assert (line["related"], line["labels"]) == ([link], ["triage/seen-before"])
    assert (line["outcome"], line["result"], line["findings"]) == ("left-alone", "unknown-error", [])
    assert "Linked      1   50%" in result.stderr


def test_with_a_limit_the_history_is_what_was_read(tmp_path):
    assert related(tmp_path, THREADS[::-1], "--limit", 2) == {4: {3: None}, 3: {}}


def test_an_error_that_the_reporter_added_later_was_not_there_to_be_matched(tmp_path):
    late = opened(1, 1, "mei", title="Help", body="It crashes.", comments=[comment(9, "mei", ERROR)])
    assert related(tmp_path, [late, opened(2, 2, "wu")])[2] == {}


def test_repositories_in_one_export_stay_apart(tmp_path):
    elsewhere = opened(1, 1, "mei", url="https://github.com/acme/secret/issues/1")
    assert related(tmp_path, [elsewhere, opened(2, 2, "wu")])[2] == {}


def test_a_repositorys_comments_are_read_for_the_threads_that_are_linked(github):
    repo = github.repository("acme/ocr")
    old = repo.open_issue("Export fails", ERROR, author="mei")
    fix = old.comment("把num_seg设成8就好了", author="li")
    repo.open_issue("A wish", "Please add Rust.", author="li").comment("Noted.", author="an")
    repo.open_issue("导出报错", ERROR, author="wu")
    [link] = lines_of(run("replay", "acme/ocr", "--json", env=github.environment("token")))[0]["related"]
    assert link["fix_url"].endswith(str(fix.id))
    assert sum(request.path.endswith("/comments") for request in github.requests) == 1


def open_report(page, folder, records, *options):
    assert run("replay", export(folder, records), "--html", folder / "report.html", *options).exit_code == 0
    page.goto((folder / "report.html").as_uri())
    page.locator("#unfold").check()


def test_the_page_shows_a_pair_side_by_side_with_what_people_answered(page, tmp_path):
    answered = opened(4, 9, "an", comments=[comment(10, "li", f"See the FAQ. {MARKUP}")])
    open_report(page, tmp_path, [SOLVED, answered])
    page.get_by_role("link", name="Linked").click()
    expect(titles(page)).to_have_text(["Export 4 fails"])
    expect(page.locator(".share").last).to_have_text("50% 1 issue")
    new, old = page.locator(".evidence"), page.locator(".earlier")
    expect(new).to_contain_text("2024-03-09")
    expect(new.locator(".text")).to_contain_text(["KeyError: 'num_seg'", MARKUP])
    expect(old.locator(".fix")).to_contain_text("Set num_seg=8")
    assert new.bounding_box()["x"] + new.bounding_box()["width"] <= old.bounding_box()["x"]
    assert page.locator("img, [onerror]").count() == 0


def test_a_reply_whose_rule_cites_the_issue_is_marked(page, tmp_path, catalog):
    source = catalog.causes["api-removed"]["fluid-removed"].sources[0]
    open_report(page, tmp_path, [HISTORY[0] | {"url": source}, HISTORY[0] | {"number": 2}])
    expect(page.locator(".reply")).to_have_count(2)
    expect(page.locator("#list > li").first.locator(".cited")).to_be_visible()
    expect(page.locator(".cited")).to_have_count(1)


def test_the_page_follows_the_language(page, tmp_path):
    open_report(page, tmp_path, HISTORY, "--lang", "zh")
    expect(page.locator("h1")).to_have_text("机器人会如何处理这 7 个 issue")
    page.get_by_role("combobox", name="结果").select_option("已回答")
    expect(page.get_by_role("status")).to_have_text("共 7 个 issue，符合条件的有 2 个")
