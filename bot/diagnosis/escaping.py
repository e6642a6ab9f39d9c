"""Make a reporter's text safe to repeat: short, inside code, and without secrets."""

from bot.diagnosis.secrets import secret_spans
from bot.patterns import encodable, pattern

LONGEST = 140


def mask(text: str) -> str:
    """`text` with stars for whatever looks like a token, a key or a password."""
    text = encodable(text)
    parts, position = [], 0
    for start, end in sorted(secret_spans(text)):
        if start >= position:
            parts += [text[position:start], "***"]
        position = max(position, end)
    return "".join(parts) + text[position:]


def _inert_line(text: str, longest: int) -> str:
    words = "".join(character if character.isprintable() else " " for character in mask(text[: 20 * longest])).split()
    text = " ".join(words)
    if len(text) > longest:
        text = text[: longest - 1].rstrip() + "…"
    # A reply by e-mail loses the code span; and our hidden markers must never appear in what we quote.
    text = text.replace("<!--", "<!\u200b--")
    if "@" in text:
        text = pattern(r"(^|[^\w*])@(\w)").sub(lambda match: f"{match[1]}@\u200b{match[2]}", text)
    return text


def inert_text(text: str, longest: int = LONGEST) -> str:
    """Text for between a link's brackets, where no Markdown of its own may come alive."""
    return "".join(f"\\{sign}" if sign in "\\`*_[]<>&~$" else sign for sign in _inert_line(text, longest))


def inert_code(text: str, longest: int = LONGEST) -> str:
    """A Markdown code span in which no mention, link, image or HTML comes alive."""
    text = _inert_line(text, longest)
    if "`" not in text:
        return f"`{text or ' '}`"
    fence = "`" * (1 + max(len(run[0]) for run in pattern("`+").finditer(text)))
    return f"{fence} {text} {fence}"


def redirect_link(url: str) -> str:
    """The address through GitHub's redirect host, so that the link leaves no note on the linked thread."""
    is_thread = any(part in url for part in ("/issues/", "/pull/", "/discussions/"))
    return url.replace("https://github.com/", "https://redirect.github.com/", 1) if is_thread else url
