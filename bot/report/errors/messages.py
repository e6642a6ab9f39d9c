"""Where an error's message ends: at the reporter's next words, or some lines further down."""

from collections.abc import Sequence
from itertools import islice

from bot.patterns import Scanner, contains, pattern
from bot.report.errors.frames import LAYOUTS
from bot.report.errors.starts import CLASS, ErrorStart, find_opening
from bot.report.lines import BEFORE_LEVEL, STACK_HEADER, Line

LOCATION = r"\(at [^()]*:\d+\)|\bat [\[(][^\[\]()]*:\d+[\])]"
LONGEST_MESSAGE = 4000
LOOK_AHEAD = 24
_MOST_UNMARKED_LINES = 6

# Chinese after a message is the reporter's. A folder's name is not, nor is what a Chinese Windows prints.
_CHINESE_SPEECH = r"(?:^|[\s`*'\")\].，。；！？（”])[，。；！？（”]*\p{Han}|[，。；！？]\s*$"
_LOCALISED = r"^[^\p{Han}]*(?:DLL load failed|WinError \d+|Errno \d+|exit code|error [A-Z]+\d+)|^[^A-Za-z]*\p{Han}"
_QUOTES = {"`": "`", '"': '"', "“": "”", "*": "**"}

_SHAPES = Scanner(
    {
        "attached": r"^\s*(?:\[(?:Hint|Advise|operator|TimeInfo|SignalInfo)\b|\(at )",
        "located": LOCATION,
        "marked": r"\[Hint: |\[operator ?<",
        "next_error": rf"{STACK_HEADER}|{CLASS}\s?[:：]|what\(\):",
        "spoken": r"^[^A-Za-z]*\p{Han}|\bI(?:'m|'ve| [a-z]+)\b|(?i:\b(?:my|thanks?|anyone|help)\b)|\?\s*$|^#",
        "other_output": rf"\p{{Han}}|^\W*[IWEF]\d{{4}} |{BEFORE_LEVEL}(?:INFO|DEBUG|WARNING|ERROR)\b",
        "prompt": r"\w@[\w.-]+[: ]|^\s*[*>]{3} ",
    }
)
_PADDLES_OWN = {"attached", "located", "marked"}


def split_speech(text: str, opening: ErrorStart | None = None) -> tuple[str, str]:
    """The message that begins in this line, and what the reporter wrote after it."""
    start = opening.message_start if opening else 0
    message, speech = text[start : start + LONGEST_MESSAGE], ""
    closing = _QUOTES.get(text[opening.start - 1]) if opening and opening.start else None
    if closing and (message.count(closing) % 2 or closing == "”") and closing in message:
        message, _, speech = message.rpartition(closing)
    # A full-width colon was typed by the reporter.
    is_native = opening is not None and "：" not in text[opening.start : start]
    if not message.isascii() and not (is_native and contains(_LOCALISED, message)):
        starts = islice(pattern(_CHINESE_SPEECH).finditer(message), 20)
        if match := next((match for match in starts if not _is_quoted(message[: match.end()])), None):
            cut = match.start() + (match[0][0] in "'\")].")
            message, speech = message[:cut], message[cut:] + speech
    message = " ".join(message.split())
    message = message if message.endswith("***") else message.removesuffix("**")
    return (message.removesuffix("`") if message.count("`") % 2 else message), speech


def _is_quoted(text: str) -> bool:
    return contains(r"(?:^|[\s(\[=:])['\"][^'\"]{0,80}$", text)


def continuation(first: str, following: Sequence[Line], *, is_closed: bool) -> tuple[list[Line], bool]:
    """The lines that continue a message, and whether Paddle's own marks show that they do.

    A message that `is_closed` takes only the bracketed lines that Paddle attaches to it.
    """
    is_closed = is_closed or contains(LOCATION, first)
    lines: list[Line] = []
    marked = 0
    for line in following:
        shapes = set(_SHAPES.names(line.text)) if line.text else set()
        if line.text and "attached" not in shapes and (is_closed or _interrupts(line, shapes)):
            break
        lines.append(line)
        marked = len(lines) if shapes & _PADDLES_OWN else marked
        is_closed |= "located" in shapes
    if marked:
        return lines[:marked], True
    # With no mark, a message ends at the first gap after its start.
    start = 1 if lines and first[-1:] in ("", ":") and not lines[0].text else 0
    gap = next((index for index in range(start, len(lines)) if not lines[index].text), len(lines))
    return lines[: min(gap, _MOST_UNMARKED_LINES)], False


def _interrupts(line: Line, shapes: set[str]) -> bool:
    if "next_error" in shapes or LAYOUTS.names(line.text):
        return True
    if shapes & _PADDLES_OWN:
        return False
    opening = None if shapes else find_opening(line.text)
    return bool(shapes) or (opening is not None and opening.look in ("crash", "killed", "notice", "compiler"))
