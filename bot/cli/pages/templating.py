"""Fills the pages' templates. Each page is one file that needs nothing else and loads nothing."""

import base64
import hashlib
from collections.abc import Iterable
from datetime import date
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.cli.options import UsageError
from bot.cli.pages.wording import Words, percentages
from bot.cli.terminal import shown
from bot.patterns import contains, pattern

_FOLDER = Path(__file__).with_name("templates")
_WEB_ADDRESS = pattern(r"https?://[!-~]+")
# How many rows a list shows at first.
_ROWS = 25


def page_templates(words: Words) -> Environment:
    """The templates, which escape all that they are given."""
    templates = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(shown=shown, digest=_digest, percentages=percentages, thousands="{:,}".format)
    templates.tests.update(
        web_address=lambda url: _WEB_ADDRESS.fullmatch(url or ""), chinese=lambda text: contains(r"\p{Han}", text)
    )
    templates.globals.update(
        words=words,
        say=words.say,
        count=words.count,
        language_tags={"zh": "zh-Hans", "en": "en", "both": "zh-Hans"},
        style=(_FOLDER / "style.css").read_text(encoding="utf-8"),
        script=(_FOLDER / "lists.js").read_text(encoding="utf-8"),
        rows_a_page=_ROWS,
        today=date.today(),
        version=version("paddle-triage"),
    )
    return templates


def write_page(path: Path, pieces: Iterable[str]) -> None:
    try:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(pieces)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def _digest(text: str) -> str:
    """How a content security policy names an inline style or script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
