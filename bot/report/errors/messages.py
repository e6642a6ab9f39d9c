"""Where an error's message ends: at the reporter's next words, or some lines further down."""

from collections.abc import Sequence
from itertools import islice
from string import ascii_letters

from bot.patterns import Scanner, contains, pattern
from bot.report.errors.frames import LAYOUTS
from bot.report.errors.starts import ErrorStart, find_error_start
from bot.report.text.lines import Line
from bot.report.text.log_syntax import CLASS, LOCATION, LOGGED_LINE, STACK_HEADER

LONGEST_MESSAGE = 4000
LOOK_AHEAD = 24
_MOST_UNMARKED_LINES = 6

# Chinese after a message is the reporter's. A folder's name is not, nor is what a Chinese Windows prints.
_CHINESE_SPEECH = r"(?:^|[\s`*'\")\].，。；！？（”])[，。；！？（”]*\p{Han}|[，。；！？]\s*$"
# A sentence that quotes a message may go on with no space.
_SPEECH_IN_SENTENCE = rf"{_CHINESE_SPEECH}|[A-Za-z]\p{{Han}}[^\s/\\]*(?:\s|$)"
_LOCALIZED = r"^[^\p{Han}]*(?:DLL load failed|WinError \d+|Errno \d+|exit code|error [A-Z]+\d+)|^[^A-Za-z]*\p{Han}"
# Chinese within quotes is a file's name or a key.
_IN_OPEN_QUOTE = r"(?:^|[\s(\[=:])['\"][^'\"]{0,80}$"
_MOST_QUOTED = 20
_QUOTES = {"`": "`", '"': '"', "“": "”", "*": "**"}

_SHAPES = Scanner(
    {
        "attached": r"^\s*(?:\[(?:Hint|Advise|operator|TimeInfo|SignalInfo)\b|\(at )",
        "located": LOCATION,
        "marked": r"\[Hint: |\[operator ?<",
        "next_error": rf"{STACK_HEADER}|{CLASS}\s?[:：]|what\(\):",
        "spoken": r"^[^A-Za-z]*\p{Han}|\bI(?:'m|'ve| [a-z]+)\b|(?i:\b(?:my|thanks?|anyone|help)\b)|\?\s*$|^#",
        "comparison": r"\b(?:works|fine)\b.*:$",
        "other_output": rf"\p{{Han}}|{LOGGED_LINE}",
        # The reporter goes on to their set-up: a name or two and a version, or a field with one.
        "version": r"^[\s*`-]*(?:[A-Za-z][\w+-]*[ :=]+){1,3}v?\d+\.\d+[\w.+-]*`?\s*"
        r"(?:$|[,;，；/]| [A-Za-z][\w-]*[ :=]*\d)",
        "prompt": r"\w@[\w.-]+[: ]|^\s*[*>]{3} ",
    }
)


def split_speech(text: str, start: ErrorStart | None = None) -> tuple[str, str]:
    """The message that begins in this line, and what the reporter wrote after it."""
    offset = start.message_offset if start else 0
    message, speech = text[offset : offset + LONGEST_MESSAGE], ""
    if start and start.offset:
        message, speech = _split_at_closing_quote(message, opening=text[start.offset - 1])
    if not message.isascii() and not _is_localized(text, start, message):
        is_in_sentence = contains(r"\p{Han}", text[:offset])
        cut = _chinese_speech_offset(message, _SPEECH_IN_SENTENCE if is_in_sentence else _CHINESE_SPEECH)
        message, speech = message[:cut], message[cut:] + speech
    return _without_markup(" ".join(message.split())), speech


def _split_at_closing_quote(message: str, opening: str) -> tuple[str, str]:
    closing = _QUOTES.get(opening)
    if closing is None or closing not in message:
        return message, ""
    is_paired_within = closing != "”" and message.count(closing) % 2 == 0
    if is_paired_within:
        return message, ""
    quoted, _, speech = message.rpartition(closing)
    return quoted, speech


def _is_localized(text: str, start: ErrorStart | None, message: str) -> bool:
    """Whether the program itself printed the Chinese in a message."""
    # A full-width colon was typed by the reporter.
    if start is None or "：" in text[start.offset : start.message_offset]:
        return False
    return contains(_LOCALIZED, message)


def _chinese_speech_offset(message: str, speech: str) -> int:
    for match in islice(pattern(speech).finditer(message), _MOST_QUOTED):
        if contains(_IN_OPEN_QUOTE, message[: match.end()]):
            continue
        # The match may begin with the message's own last character.
        if match[0][0] in "'\")]." + ascii_letters:
            return match.start() + 1
        return match.start()
    return len(message)


def _without_markup(message: str) -> str:
    if not message.endswith("***"):
        message = message.removesuffix("**")
    return message.removesuffix("`") if message.count("`") % 2 else message


def continuation(first: str, following: Sequence[Line], *, is_closed: bool) -> tuple[list[Line], bool]:
    """The lines that continue a message, and whether Paddle's own marks show that they do.

    A message that `is_closed` takes only the bracketed lines that Paddle attaches to it.
    """
    is_closed = is_closed or contains(LOCATION, first)
    lines: list[Line] = []
    marked = 0
    for line in following:
        shapes = _SHAPES.names(line.text)
        may_end_it = line.text and "attached" not in shapes
        if may_end_it and (is_closed or _interrupts(line, shapes)):
            break
        lines.append(line)
        if _is_marked_by_paddle(shapes):
            marked = len(lines)
        if "located" in shapes:
            is_closed = True
    if marked:
        return lines[:marked], True
    return _up_to_first_gap(first, lines), False


def _is_marked_by_paddle(shapes: list[str]) -> bool:
    return "attached" in shapes or "located" in shapes or "marked" in shapes


def _up_to_first_gap(first: str, lines: list[Line]) -> list[Line]:
    """The rest of a message that has no marks. One that has not begun yet may begin after a gap."""
    has_begun = first[-1:] not in ("", ":")
    rest: list[Line] = []
    for line in lines[:_MOST_UNMARKED_LINES]:
        if not line.text and (rest or has_begun):
            break
        rest.append(line)
    return rest


def _interrupts(line: Line, shapes: list[str]) -> bool:
    if "next_error" in shapes or LAYOUTS.names(line.text):
        return True
    if shapes:
        return not _is_marked_by_paddle(shapes)
    start = find_error_start(line.text)
    return start is not None and start.format in ("crash", "killed", "notice", "compiler")
