"""Make a reporter's text safe to repeat: short, inside code, and without secrets."""

from bot.patterns import any_of, contains, encodable, pattern, replace_all

LONGEST = 140
_TOKENS = any_of(
    [
        r"\b(?:gh[pousr]_[\w.-]{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|hf_[A-Za-z0-9]{16,}|sk-[\w-]{16,}|xox[a-z]-[\w-]{10,})",
        r"\b(?:AKIA|ASIA|LTAI|ALTAK-?)[A-Za-z0-9]{12,}|\bbce-v3/[\w/-]{16,}|\bAIza[\w-]{30,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]*",
    ]
)
# The group is the part that stays.
_ASSIGNED = any_of(
    [
        r"((?i:pass(?:word|wd)|secret)[\"']?\s*[=:]\s*[\"'])[^\"'\n]{4,80}",
        r"((?i:pass(?:word|wd)|\bpwd|secret|(?:secret|private)_?key|\bauth|token|api[_-]?key|access[_-]?key(?:_id)?|signature|\b[as]k|密码|密钥|令牌)"
        r"[\"']?\s*[=:：]\s*[\"']?)[^\s\"'&,;)]{4,}",
        r"((?i:--(?:password|token|api[_-]key)|\bbearer|authorization: (?:basic|token)) +)[^\s\"']{6,}",
        r"(://[^\s/:@]+:)[^\s/]+@|(://)[^\s/:@]{16,}@",
    ]
)


def mask(text: str) -> str:
    """`text` with stars for whatever looks like a token or a password."""
    text = replace_all(_TOKENS, encodable(text), "***")
    if not contains(_ASSIGNED, text):
        return text
    return pattern(_ASSIGNED).sub(
        lambda match: next(filter(None, match.groups())) + ("***@" if match[0].endswith("@") else "***"), text
    )


def inert_code(text: str, longest: int = LONGEST) -> str:
    """A Markdown code span in which no mention, link, image or HTML comes alive."""
    words = "".join(character if character.isprintable() else " " for character in mask(text[: 20 * longest])).split()
    text = " ".join(words)
    if len(text) > longest:
        text = text[: longest - 1].rstrip() + "…"
    # A reply by e-mail loses the code span; and our hidden markers must never appear in what we quote.
    text = text.replace("<!--", "<!\u200b--")
    if "@" in text:
        text = pattern(r"(^|[^\w*])@(\w)").sub(lambda match: f"{match[1]}@\u200b{match[2]}", text)
    if "`" not in text:
        return f"`{text or ' '}`"
    fence = "`" * (1 + max(len(run[0]) for run in pattern("`+").finditer(text)))
    return f"{fence} {text} {fence}"
