from urllib.parse import unquote

import pytest

from bot.history.docs.pages import sections_of
from bot.history.docs.paths import CitedPages, page_key

ROOT = "https://github.com/acme/ocr/blob/c0ffee"


def places(text, path="guide.md"):
    return [(section.heading, unquote(section.url).removeprefix(f"{ROOT}/{path}")) for section in cut(text, path)]


def cut(text, path="guide.md"):
    return sections_of(path, text, ROOT)


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("1.1 安装 PaddlePaddle（GPU 版）", "11-安装-paddlepaddlegpu-版"),
        ("Q：如何使用？", "q如何使用"),
        ("🚀 快速开始", "-快速开始"),
        ("C++ / Python 部署", "c--python-部署"),
        ("一、环境\u3000准备", "一环境准备"),
        ("① Set `use_gpu` **to** [false](x.md) &amp; run", "-set-use_gpu-to-false--run"),
        ('<a name="x"></a>Models', "models"),
    ],
)
def test_a_link_has_the_anchor_that_github_computes(heading, anchor):
    assert places(f"## {heading}\ntext")[0][1] == f"#{anchor}"


def test_repeated_headings_are_numbered_even_where_they_are_empty_or_html():
    text = "# 安装\n<h2 align='center'>安装</h2>\n\na\n# 安装\nb\n# 安装-1\nc"
    assert [place for _, place in places(text)] == ["#安装-1", "#安装-2", "#安装-1-1"]


def test_front_matter_and_code_hold_no_headings():
    text = "---\ncomments: true\n---\nIntro\n\nSetup\n=====\n```sh\n# a comment\nQ: not one\n```\n## GPU\nNeeds CUDA."
    assert [(section.parents, section.heading, section.text) for section in cut(text)] == [
        ((), "guide.md", "Intro"),
        ((), "Setup", "# a comment\nQ: not one"),
        (("Setup",), "GPU", "Needs CUDA."),
    ]


def test_a_language_switch_and_a_table_of_contents_make_no_sections():
    assert places("([简体中文](./a_cn.md)|English)\n# Contents\n- [Setup](#setup)\n# Setup\nRun it.") == [
        ("Setup", "#setup")
    ]


def test_each_entry_of_a_faq_is_a_section_linked_by_its_line():
    text = "---\na: b\n---\n# FAQ\n**Q1.2：支持竖排吗？**\nA：支持。\n"
    text += "Q: Is it free?\nYes.\n\n- **The model will not load**\n\nRetry."
    assert places(text, "docs/FAQ.md") == [
        ("Q1.2：支持竖排吗？", "?plain=1#L5"),
        ("Q: Is it free?", "?plain=1#L7"),
        ("The model will not load", "?plain=1#L10"),
    ]


def test_restructured_text_is_linked_by_line_and_its_stubs_are_left_out():
    text = "=====\n安装\n=====\n先装驱动。\n\nAPI\n---\n\n.. automodule:: a\n   :members:\n\nGPU\n---\nNeeds CUDA.\n"
    assert places(text, "a.rst") == [("安装", "?plain=1#L2"), ("GPU", "?plain=1#L12")]
    assert cut(text, "a.rst")[1].parents == ("安装",)


def test_a_page_saved_on_windows_reads_the_same():
    text = "---\na: b\n---\n# One\ntext\nQ: Why?\nBecause."
    assert cut("\ufeff" + text.replace("\n", "\r\n")) == cut(text)


def test_a_path_cannot_end_its_link():
    assert cut("text", "a b)/中.md")[0].url == f"{ROOT}/a%20b%29/%E4%B8%AD.md"


def test_secrets_are_in_no_text_heading_or_anchor():
    token = "ghp_" + "a1b2" * 9
    (section,) = cut(f"\n# Use {token}\nexport TOKEN={token}")
    assert token not in section.model_dump_json()


@pytest.mark.parametrize(
    ("one", "other"),
    [("README.md", "README_CN.md"), ("docs/cn/a.md", "docs/en/a.md"), ("doc/doc_ch/a.md", "doc/doc_en/a_en.md")],
)
def test_translations_are_one_page(one, other):
    assert page_key(one) == page_key(other) != page_key("docs/encoder.md")


@pytest.mark.parametrize(
    "text",
    [
        "按照https://github.com/acme/ocr/blob/release/2.6/demos/tts/README_cn.md#使用 做的",
        "See https://github.com/acme/ocr/tree/develop/demos/tts.",
        "https://ocr.example.org/en/latest/demos/tts/index.html",
        "I followed demos/tts/README.md",
    ],
)
def test_a_report_cites_a_page_and_no_other(text):
    pages = ["README.md", "demos/README.md", "demos/tts/README.md", "demos/asr/README.md"]
    assert [path for path in pages if path in CitedPages(text)] == ["demos/tts/README.md"]
