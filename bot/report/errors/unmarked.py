"""Find an error message that has no known format, in a report that tells of a failure and shows no other error."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from bot.patterns import Scanner, any_of, contains, pattern, replace_all
from bot.report.errors.finder import Error
from bot.report.errors.formats import Rank
from bot.report.errors.frames import RawFrame
from bot.report.prose import ERROR_WORDING, THREE_WORDS, is_asserted, last_clause, tells_of_failure
from bot.report.text.lines import Line
from bot.report.text.log_syntax import ROUTINE_LINE, WARNING_LINE

_MOST_LINES = 50
_LONGEST_LINE = 1000
_WITHOUT_CHINESE = r"[A-Za-z\[/][^\p{Han}，。；！？“”【】`]*"
_IN_QUOTES = r"`([^`]+)`|\"([^\"]+)\"|“([^”]+)”|(?i:\b(?:error|message|says?|get(?:ting)?|got)(?: is)? ?: +)(.+)"
_FAILING_STATEMENT = r"^assert \S|^raise [\w.]+\(f?[\"']"
_MERE_NAME = r"(?i)\b(?:errors?|exception|fail\w*)(?:$| (?:on|in|for|when|while)\b|\p{Han})"
_SHAPES = Scanner(
    {
        "source": any_of(
            [
                r"[;{}\\]\s*$|<<|^\s*(?:#|//|/?\* |[\"']|--\w+[ =]\S+$)|\s(?:#|//) |^\s*[\w.]+ ?= ?\S",
                r"^\s*(?:if|elif|for|while|try|except|catch|return|raise|assert|print\w*|echo|message|logg\w+)\b",
            ]
        ),
        "person": r"\bI(?:'m|'ve| [a-z]+)\b|(?i:\b(?:my|we|thanks?|anyone)\b|^\W*(?:please|if you|how|why)\b)|\?\s*$",
        "routine": rf"{ROUTINE_LINE}|^\s*-- |Requirement already",
        "warning": rf"{WARNING_LINE}|(?i:\bwarn(?:ing)?\b)",
    }
)


class _Message(NamedTuple):
    error: Error
    is_warning: bool
    is_quotation: bool


def find_unmarked_error(lines: Sequence[Line], *, english_is_output: bool, trusts_warnings: bool) -> Error | None:
    """The likeliest message: a line of its own before a quotation in a sentence, and a warning last.

    `english_is_output` in a bare log, and for a reporter who writes Chinese and so has no other use for it.
    """
    found: list[_Message] = []
    for position in islice(_worded_like_errors(lines), _MOST_LINES):
        line = lines[position]
        text = line.text[:_LONGEST_LINE].strip()
        shapes = _SHAPES.names(text)
        is_warning = "warning" in shapes
        if "routine" in shapes or (is_warning and not trusts_warnings):
            continue
        if line.is_title and _only_names_a_failure(text):
            continue
        is_typed = "source" in shapes or "person" in shapes
        is_whole = not is_typed and _is_output(lines, position, english_is_output)
        candidates = [text] if is_whole else _quotations(line, text, english_is_output)
        if message := next(filter(_reads_like_error, candidates), None):
            error = Error(Rank.PHRASE, None, message, message, line, position)
            found.append(_Message(error, is_warning, is_quotation=not is_whole))
    if not found:
        return None
    return min(found, key=lambda message: (message.is_warning, message.is_quotation)).error


def failed_statement(frames: Sequence[RawFrame], lines: Sequence[Line]) -> Error | None:
    """The `assert` or `raise` at which a traceback is cut off. It says all that the missing line would."""
    code = frames[-1].code if frames else ""
    if not contains(_FAILING_STATEMENT, code):
        return None
    position = max((position for position, line in enumerate(lines) if code in line.text), default=0)
    return Error(Rank.PHRASE, None, code, code, lines[position], position)


def _worded_like_errors(lines: Sequence[Line]) -> Iterator[int]:
    for position, line in enumerate(lines):
        if line.text and contains(ERROR_WORDING, line.text):
            yield position


def _is_output(lines: Sequence[Line], position: int, english_is_output: bool) -> bool:
    """Whether a program wrote the whole line."""
    line = lines[position]
    if line.is_pasted:
        return True
    if contains(r"\p{Han}", line.text):
        return False
    if english_is_output:
        return True
    before = [earlier.words for earlier in lines[max(0, position - 2) : position] if earlier.words]
    return bool(before) and before[-1].rstrip("* ").endswith(":") and tells_of_failure(before[-1])


def _quotations(line: Line, text: str, english_is_output: bool) -> Iterator[str]:
    """What a sentence quotes: English amid Chinese, or what English puts in quotation marks or after a colon."""
    if line.role != "prose":
        return
    is_mixed = english_is_output and contains(r"\p{Han}", text)
    for match in pattern(_WITHOUT_CHINESE if is_mixed else _IN_QUOTES).finditer(text):
        if is_asserted(last_clause(text[: match.start()])):
            yield next(filter(None, match.groups()), match[0]).strip()


def _only_names_a_failure(title: str) -> bool:
    """Whether a title is of the kind "export error on GPU", which a reporter wrote and no program."""
    return not contains(ERROR_WORDING, replace_all(_MERE_NAME, title))


def _reads_like_error(text: str) -> bool:
    is_label = text.endswith("：")
    return contains(ERROR_WORDING, text) and contains(THREE_WORDS, text) and not is_label
