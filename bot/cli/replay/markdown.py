"""Turns a reply into HTML in which only its own few tags are alive, and nothing loads."""

from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from bot.patterns import pattern

# The reply's frame folds checks away and ends in small print. No tag keeps an attribute.
ESCAPED_FRAME_TAG = pattern(r"&lt;(/?(?:details|summary|sub|kbd)|br ?/?)&gt;")


def _frame_tags_only(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return ESCAPED_FRAME_TAG.sub(lambda tag: f"<{tag[1]}>", str(escape(tokens[index].content)))


def _parser() -> MarkdownIt:
    # GitHub keeps a comment's line breaks.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("image")
    parser.add_render_rule("html_block", _frame_tags_only)
    parser.add_render_rule("html_inline", _frame_tags_only)
    return parser


PARSER = _parser()


def reply_html(reply: str) -> Markup:
    return Markup(PARSER.render(reply))
