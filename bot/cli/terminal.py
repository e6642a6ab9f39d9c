"""Write to a terminal without letting an issue's text control it."""

from bot.patterns import encodable, replace_all

_SEQUENCES = r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202A}-\x{202E}\x{2066}-\x{2069}]"


def printable(text: str) -> str:
    """`text` without escape sequences and control characters. Tabs and line ends stay."""
    return replace_all(f"{_SEQUENCES}|{_CONTROLS}", encodable(text))
