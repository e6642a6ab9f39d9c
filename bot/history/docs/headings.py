"""Where the sections of a Markdown or reStructuredText file start, and how GitHub links to each."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt

from bot.patterns import contains, replace_all, search

# Only headings need their inline markup read, which is most of the cost.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_HTML_HEADING = r"(?is)<h([1-6])\b[^>]*>(.*?)</h[1-6]>"
_LIST_MARK = r"^[\s>]*(?:[-*+]\s+|\d+[.、]\s*)?"
_QUESTION = _LIST_MARK + r"(?:(?:\*\*)?(?:Q|Question|问题?) ?[\d.]*(?:\*\*)?\s*[:：]|\*\*[^*]+[?？]\s*\*\*\s*$)"
_ALL_BOLD = _LIST_MARK + r"\*\*[^*]{8,}\*\*\s*$"
_RST_RULERS = frozenset("=-~^\"'`#*+_")
_BELOW_ALL_HEADINGS = 99


class Heading(NamedTuple):
    """It takes the lines from `start` up to `end`, counted from 0. Without an anchor, a link names its line."""

    start: int
    end: int
    level: int
    text: str
    anchor: str = ""


def markdown_headings(lines: Sequence[str], *, is_faq: bool) -> Iterator[Heading]:
    taken: dict[str, int] = {}
    tokens = _BLOCKS.parse("\n".join(lines))
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and following:
            text = _without_markup(following.content)
            yield Heading(start, end, int(token.tag[1]), text, _unique(_slug(text), taken))
        elif token.type == "html_block" and (match := search(_HTML_HEADING, token.content)):
            text = _without_markup(match[2].strip())
            yield Heading(start, start, int(match[1]), text, _unique(_slug(text), taken))
        elif token.type == "paragraph_open":
            yield from _questions(lines, range(start, end), is_faq)


def rst_headings(lines: Sequence[str], *, is_faq: bool) -> Iterator[Heading]:
    """They have no anchors here, since those of docutils leave out all Chinese."""
    rulers: list[str] = []
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if line[:1].strip() and _is_ruler(below) and not _is_ruler(line):
            if below[0] not in rulers:
                rulers.append(below[0])
            yield Heading(number, number + 2, rulers.index(below[0]), _without_markup(line))
        else:
            yield from _questions(lines, [number], is_faq)


def _is_ruler(line: str) -> bool:
    marks = line.rstrip()
    return len(marks) >= 3 and marks[0] in _RST_RULERS and not marks.strip(marks[0])


def _questions(lines: Sequence[str], numbers: Sequence[int], is_faq: bool) -> Iterator[Heading]:
    for number in numbers:
        line = lines[number]
        if contains(_QUESTION, line) or (is_faq and contains(_ALL_BOLD, line)):
            # Markdown leaves the stars of bold text that ends in Chinese punctuation.
            text = _without_markup(replace_all(_LIST_MARK, line).replace("**", ""))
            yield Heading(number, number + 1, _BELOW_ALL_HEADINGS, text)


def _without_markup(source: str) -> str:
    parts = _INLINE.parseInline(source)[0].children or []
    return "".join(part.content for part in parts if part.type in ("text", "code_inline"))


def _slug(text: str) -> str:
    """GitHub's anchor: the letters, digits and marks of any script, with a hyphen for each space."""
    kept = (character for character in text.lower() if character in " -_" or _is_part_of_a_word(character))
    return "".join(kept).replace(" ", "-")


def _is_part_of_a_word(character: str) -> bool:
    return unicodedata.category(character).startswith(("L", "M", "Nd", "Nl"))


def _unique(slug: str, taken: dict[str, int]) -> str:
    """A repeat is numbered, on from the last number that this slug was given, until it is free."""
    anchor = slug
    while anchor in taken:
        taken[slug] += 1
        anchor = f"{slug}-{taken[slug]}"
    taken[anchor] = 0
    return anchor
