import pytest

from bot.history.docs.checkout import CheckoutDocs
from bot.history.docs.paths import DocsPaths
from bot.report.reader import read_report

FILLER = "Nothing of note stands in this sentence. " * 12
PAGES = {
    "docs/speed.md": f"# Speed\n{FILLER}Pass enable_mkldnn to make the CPU faster. {FILLER}\n# Fonts\nPick a font.",
    "docs/speed_cn.md": "# 速度\n设置 enable_mkldnn 可以让处理器上的推理更快。",
    "docs/only_cn.md": "# 线程\n开启 enable_mkldnn 之后还可以调整线程的数量。",
    "CHANGELOG.md": "# 2.0\nAdded enable_mkldnn.",
    "third_party/x/README.md": "# X\nIt has enable_mkldnn.",
    ".github/ISSUE_TEMPLATE/bug.md": "# Bug\nIs enable_mkldnn on?",
}


@pytest.fixture
def find(tmp_path):
    def find(title, body="", pages=PAGES, **paths):
        for path, text in pages.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        return CheckoutDocs(tmp_path, "acme/ocr", DocsPaths(**paths)).find(title, read_report(title, body), body)

    return find


def paths(sections):
    return {section.path for section in sections}


def test_a_page_comes_in_the_reporters_language_if_the_docs_have_both(find):
    assert paths(find("What is enable_mkldnn for?")) == {"docs/speed.md", "docs/only_cn.md"}
    assert paths(find("请问 enable_mkldnn 有什么作用")) == {"docs/speed_cn.md", "docs/only_cn.md"}


def test_the_excerpt_is_the_part_that_matched(find):
    best = find("How to make the CPU faster with enable_mkldnn?")[0]
    assert best.url == "https://github.com/acme/ocr/blob/HEAD/docs/speed.md#speed"
    assert best.text.startswith("…Pass enable_mkldnn")
    assert len(best.text) <= 302


def test_a_cited_page_is_offered_in_neither_language(find):
    body = "I read [the guide](https://github.com/acme/ocr/blob/main/docs/speed_cn.md) and it is not clear."
    assert paths(find("What is enable_mkldnn for?", body)) == {"docs/only_cn.md"}


def test_sixteen_come_and_at_most_two_of_a_page(find):
    pages = {f"{page}.md": "".join(f"# Part {page}.{n}\nWarmup {page}.{n}\n" for n in range(5)) for page in range(12)}
    found = find("warmup", pages=pages)
    assert (len(found), len(paths(found))) == (16, 8)


def test_paths_can_be_named_and_excluded(find):
    found = find("What is enable_mkldnn for?", include=["docs/", "CHANGELOG.md"], exclude=["*/speed*"])
    assert paths(found) == {"docs/only_cn.md", "CHANGELOG.md"}
