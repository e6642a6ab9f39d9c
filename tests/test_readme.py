"""What the README copies from elsewhere is current, and the docs' links lead somewhere."""

import re

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from tests.support.samples import FIRST, FIXTURES

ROOT = FIXTURES.parent
README = (ROOT / "README.md").read_text("utf-8")


def test_the_sample_reply_is_a_real_one(catalog):
    reply = diagnose(read_report("", FIRST["evaluator"]), catalog, Options(language="en")).reply
    assert "\n".join(f"> {line}".rstrip() for line in reply.splitlines()) in README


def test_relative_links():
    for page in (*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")):
        targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page
