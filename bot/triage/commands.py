"""Find `/diagnose` in a comment, where its writer meant it as a command."""

from collections.abc import Sequence
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from bot.base import Frozen
from bot.patterns import contains, encodable, pattern, replace_all
from bot.report.model import Language

NAME = "/diagnose"
_AT_LINE_START = r"(?im)(?:^|\r) {0,3}/diagnose\b"
_LINE = r"(?i)/diagnose(?:[\s\x{3000}\x{a0}]+(zh|en|both|off)\b(?:[^-].*)?|[\s\x{3000}\x{a0}].*|[.。!！,，].*)?"
# Only what can hide a command is parsed: lists and the inline rules are slow on hostile text.
# With a nesting of 1, the inside of a quote is skipped.
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": 1}).disable(["inline", "lheading", "list", "reference"])
# About a thousand paragraphs. A fenced log of any length is one token.
_MOST_TOKENS = 3000
# Markdown takes all up to the next blank line for HTML, but a pasted picture or a fold hides no command.
_TAG_LINE = r"(?im)^(?: *(?:<summary>.*</summary>|</?(?:details|img|br)\b[^<>\n]*>))+ *\r?$"
_CODE_SPANS = MarkdownIt("zero").enable(["backticks", "escape"])


def _skip_the_rest(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if len(state.tokens) < _MOST_TOKENS:
        return False
    state.line = end
    return True


_BLOCKS.block.ruler.before("code", "skip_the_rest", _skip_the_rest)


class ParsedCommand(Frozen):
    """A command as it was written, whoever wrote it."""

    language: Language | None = None
    off: bool = False
    # The comment's fenced text, to diagnose in place of the issue's.
    log: str | None = None
    # The comment says nothing else, so it is no reply to the reporter.
    bare: bool = True


def read_command(body: str) -> ParsedCommand | None:
    """The first command at the start of a line, outside quotes, code and HTML."""
    if NAME not in body.lower():
        return None
    body = encodable(body)
    if not contains(_AT_LINE_START, body):
        return None
    tokens = _BLOCKS.parse(replace_all(_TAG_LINE, body))
    lines = [line for token in tokens if token.type == "inline" and token.level == 1 for line in _lines(token)]
    match = next(filter(None, map(pattern(_LINE).fullmatch, lines)), None)
    if match is None:
        return None
    word = (match[1] or "").lower()
    return ParsedCommand(
        language=cast(Language, word) if word in ("zh", "en", "both") else None,
        off=word == "off",
        log=_fenced(tokens),
        bare=len(lines) == 1,
    )


def without_commands(body: str) -> str:
    """A reporter's comment as part of the report: the command says nothing about their language."""
    return "\n".join(line for line in body.splitlines() if not line.lstrip().lower().startswith(NAME))


def _lines(paragraph: Token) -> list[str]:
    """A paragraph's lines, with a stand-in for each code span, which may run over several."""
    text = paragraph.content
    if "`" in text:
        parts = _CODE_SPANS.parseInline(text)[0].children or []
        text = "".join("`" if part.type == "code_inline" else part.content for part in parts)
    return [line.rstrip() for line in text.split("\n")]


def _fenced(tokens: Sequence[Token]) -> str | None:
    fences = [token.content for token in tokens if token.type == "fence" and token.level == 0]
    return "\n".join(fence for fence in fences if fence.strip()) or None
