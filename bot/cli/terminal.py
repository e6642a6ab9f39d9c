"""Write to a terminal without letting an issue's text control it."""

import sys

from bot.diagnosis.escaping import mask
from bot.patterns import encodable, replace_all

_SEQUENCES = r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202A}-\x{202E}\x{2066}-\x{2069}]"


def printable(text: str) -> str:
    """`text` without escape sequences and control characters. Tabs and line ends stay."""
    return replace_all(f"{_SEQUENCES}|{_CONTROLS}", encodable(text))


def shown(text: str) -> str:
    """A reporter's text on one line, fit for a terminal or for a report that will be passed around."""
    return " ".join(mask(printable(text)).split())


def tell(line: str) -> None:
    """Write a line to standard error. Unlike click.echo, print is seen by the progress bar, which stays below."""
    print(shown(line), file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    """Such as "1 issue" or "1,200 issues"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
