"""What the docs copy from the product is current, and their links lead somewhere."""

import re
from urllib.parse import unquote

import click
import pytest

from bot.cli import main
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.history.docs.headings import markdown_headings
from bot.report.reader import read_report
from tests.support.samples import FIRST, FIXTURES

ROOT = FIXTURES.parent
PAGES = sorted([*ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize(("name", "language"), [("README.md", "en"), ("README.zh-CN.md", "zh")])
def test_the_sample_reply_is_a_real_one(catalog, name, language):
    reply = diagnose(read_report("", FIRST["evaluator"]), catalog, Options(language=language)).reply
    assert "\n".join(f"> {line}".rstrip() for line in reply.splitlines()) in (ROOT / name).read_text("utf-8")


def anchors_of(page):
    return {heading.anchor for heading in markdown_headings(page.read_text("utf-8").splitlines(), is_faq=False)}


def leads_somewhere(link, page):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_their_anchors(page):
    links = set(re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8")))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def options_of(command):
    for parameter in command.params:
        yield from (name for name in parameter.opts if name.startswith("--"))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options_of(command.get_command(context, name))


def test_every_option_is_documented():
    documented = set(re.findall(r"--[a-z-]+", (ROOT / "docs" / "cli.md").read_text("utf-8")))
    # The page names the switch that is not the default.
    assert set(options_of(main)) - documented == {"--browser"}
