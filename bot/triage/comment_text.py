"""What a comment says in its own voice: outside quotes, code and HTML."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from bot.patterns import replace_all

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


def prose_and_fences(body: str) -> tuple[list[str], list[str]]:
    """The lines of its paragraphs, and the text of each fence that has any."""
    tokens = _BLOCKS.parse(replace_all(_TAG_LINE, body))
    lines = [line for token in tokens if token.type == "inline" and token.level == 1 for line in _lines(token)]
    fences = [token.content for token in tokens if token.type == "fence" and token.level == 0]
    return lines, [fence for fence in fences if fence.strip()]


def _lines(paragraph: Token) -> list[str]:
    """A paragraph's lines. A code span that runs over several is joined into one."""
    text = paragraph.content
    if "`" in text:
        parts = _CODE_SPANS.parseInline(text)[0].children or []
        text = "".join(f"`{part.content}`" if part.type == "code_inline" else part.content for part in parts)
    return [line.rstrip() for line in text.split("\n")]
