"""Fill the templates of drafts and of the list of known errors."""

from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader

from bot.diagnosis.reply import FRAMES

_TEMPLATES = FRAMES.overlay(loader=FileSystemLoader(Path(__file__).with_name("templates")), keep_trailing_newline=True)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
