"""Undo what terminals, editors and Markdown did to a text."""

import html

from bot.patterns import Match, contains, encodable, pattern, replace_all
from bot.report.text.typography import with_plain_punctuation, without_markdown_escapes

MAX_CHARACTERS = 1 << 20
MAX_LINES = 40_000
# Stands on a line of its own where a picture or an attached file was.
ATTACHMENT = "\ufffc"

# The escape byte is often lost in copying, or pasted as a stand-in glyph.
_ESCAPES = (
    r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b|\x{FFFD}|␛|\^\[|\\x1b|\\033)(?:\[[0-9;?]*[A-Za-z]|\(B)"
    r"|\x1b[78=>]|\(B\[m|(?:\[[1-7]m)*\[(?:[01];)?(?:0?0|[39][0-79]|[34]8;[25];[\d;]+)(?:;(?:0?[01]|49))?m(?:\[K)?"
)
_CONTROLS = r"[\x00-\x08\x0e-\x1f\x7f-\x9f\x{200B}-\x{200F}\x{202A}-\x{202E}\x{2066}-\x{2069}\x{FEFF}]+"
_IMAGE = (
    r"!\[[^\[\]\n]*\]\(\s*<?([^\s()<>]+)>?(?: +\"[^\"\n]*\")?\s*\)"
    r"|(?i:<img\b[^<>]*?\bsrc\s*=\s*[\"']?([^\s\"'<>]+)[^<>]*>)"
)
_LINK = r"\[([^\[\]\n]*)\]\((?:https?://|mailto:)[^\s()]*\)"
_ATTACHED_LOG = r"/files/\d+/\S*(?:\.(?:log|txt|debug|out|err)|workerlog\.\d+|log\S*\.(?:zip|t?gz|md))\)"
_BLOCK_TAG = r"</?(?:html|head|body|p|div|h[1-6]|hr|br|ol|ul|li|pre|details|summary|table|tr)(?: [^<>]*)?/?>"
_INLINE_TAG = r"</?(?:b|i|a|em|strong|code|span|font|sub|td|th|tbody|thead|blockquote)(?: [a-z-]+=[^<>]*)?>"
_BLOCK_TAGS = f"(?i)(?:{_INLINE_TAG})*(?:{_BLOCK_TAG}(?:{_INLINE_TAG})*)+"
_INLINE_TAGS = f"(?i)(?:{_INLINE_TAG})+"
# Not all that `html.unescape` knows, since it would also take the `&copy` of an address. `&amp;` comes last.
_ENTITIES = {
    "&quot;": '"',
    "&lt;": "<",
    "&gt;": ">",
    "&#39;": "'",
    "&#x27;": "'",
    "&#x20;": " ",
    "&nbsp;": " ",
    "&amp;": "&",
}


def clip(text: str) -> tuple[str, bool]:
    """The start and the end of a text that is too long, and whether anything was left out."""
    clipped = len(text) > MAX_CHARACTERS
    if clipped:
        half = MAX_CHARACTERS // 2 - 1
        text = f"{text[:half]}\n\n{text[-half:]}"
    lines = encodable(text).replace("\r\r\n", "\n").splitlines()
    if len(lines) > MAX_LINES:
        lines[MAX_LINES // 2 : -MAX_LINES // 2] = [""]
        clipped = True
    return "\n".join(lines), clipped


def clean(text: str) -> tuple[str, list[str]]:
    """A clipped text without colour codes and markup, and the addresses of its pictures."""
    images: list[str] = []

    def take_image(match: Match) -> str:
        images.append(html.unescape(match[1] or match[2]))
        return ATTACHMENT

    text = replace_all(_CONTROLS, replace_all(_ESCAPES, text)).replace("\xa0", " ").replace("\u3000", " ")
    text = _without_comments(text)
    if "\\n  File " in text:
        text = "\n".join(_unescaped(line) if "\\n  File " in line else line for line in text.split("\n"))
    if contains(_IMAGE, text):
        text = pattern(_IMAGE).sub(take_image, text)
    if "](" in text:
        text = pattern(_LINK).sub(_link_label, text)
    text = _without_html(text.replace(ATTACHMENT, f"\n{ATTACHMENT}\n"))
    return with_plain_punctuation(without_markdown_escapes(text)), images


def _without_html(text: str) -> str:
    if "<" in text:
        text = replace_all(_BLOCK_TAGS, text, "\n")
        text = replace_all(_INLINE_TAGS, text)
    if "&" in text:
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
    return text


def _link_label(link: Match) -> str:
    return link[1] + ATTACHMENT if contains(_ATTACHED_LOG, link[0]) else link[1]


def _unescaped(line: str) -> str:
    """The lines of a traceback that a server sent inside a JSON string."""
    parts = (part.replace("\\n", "\n").replace('\\"', '"') for part in line.split("\\\\"))
    return "\\".join(parts)


def _without_comments(text: str) -> str:
    """A text without its HTML comments, in which forms hide instructions. One that is never closed hides nothing."""
    kept, start = [], 0
    while (opening := text.find("<!--", start)) >= 0 and (closing := text.find("-->", opening)) >= 0:
        kept.append(text[start:opening])
        start = closing + 3
    return "".join(kept) + text[start:]
