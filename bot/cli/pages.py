"""What the HTML pages share. Each is one file that needs nothing else and loads nothing."""

import base64
import hashlib
from datetime import date
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.cli.terminal import shown
from bot.patterns import pattern

_WEB_ADDRESS = pattern(r"https?://[!-~]+")
_HAN = pattern(r"\p{Han}")


def page_templates(folder: Path, styles: list[Path], scripts: list[Path]) -> Environment:
    """The folder's templates, which escape all that they are given. They get `style`, `script` and their `policy`."""
    templates = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    style, script = ("".join(path.read_text(encoding="utf-8") for path in paths) for paths in (styles, scripts))
    templates.filters.update(shown=shown)
    templates.tests.update(web_address=lambda url: _WEB_ADDRESS.fullmatch(url or ""), chinese=_HAN.search)
    templates.globals.update(
        style=Markup(style),
        script=Markup(script),
        policy=Markup(_policy(style, script)),
        today=date.today(),
        version=version("paddle-triage"),
    )
    return templates


def _policy(style: str, script: str) -> str:
    """Allows this style and this script, and nothing else: should escaping ever fail, no more could run or load."""

    def digest(text: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; style-src {digest(style)}; script-src {digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
