"""Find each error in a report's lines, with its whole message and its stack."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.patterns import Scanner, contains, replace_all
from bot.report.errors.formats import Rank
from bot.report.errors.frames import LAYOUTS, RawFrame, read_frame
from bot.report.errors.messages import LONGEST_MESSAGE, LOOK_AHEAD, continuation, split_speech
from bot.report.errors.starts import ErrorStart, find_error_start, rank_of, traceback_end
from bot.report.prose import is_asserted, last_clause
from bot.report.text.lines import Line
from bot.report.text.log_syntax import COMMENT, RUN_START, STACK_HEADER

# A log may repeat an error thousands of times, and the root is among the first of its run or has a stack.
_MOST_OF_A_FORMAT = 60
# A message that only announces the real one, which comes after the stacks.
_WRAPPER = (
    r"^[^\pL\pN]*$|^In (?:user|transformed) code:?$|^Invoke operator \w+ error\.?$"
    r"|^'?DataLoader worker ?\(\d+\) caught \w+ with message:?$"
    r"|^\(Fatal\) Operator \w+ raises an? (?:struct |class )?\S+ exception\.(?: The exception content is[ :]*)?$"
)
_SENTENCE = r"\p{Han}|[a-z]+ [a-z]+ "
_SHAPES = Scanner(
    {
        **LAYOUTS.sources,
        "header": rf"^\W*(?:C\+\+ )?(?:{STACK_HEADER})|Traceback \(most recent call last\)",
        "chained": r"^\W*(?:During handling of the above|The above exception was the direct)",
        "announces": r"^\W*(?:Error Message Summary|C\+\+ Call ?stacks:)",
        "ignored": r"^Exception ignored in|^Error in atexit",
        "run_start": RUN_START,
    }
)
# A notebook shows several lines of source, and points at one.
_NUMBERED = r"^\s*\d+(?: |$)|^\s*\(\.\.\.\)"
_POINTED_AT = r"^\s*-+> *\d+ "
_SPOKEN = r"^[^\"'#]*\p{Han}|\bI "


@dataclass(slots=True)
class Error:
    """One error of a report."""

    rank: Rank
    exception: str | None
    message: str
    # The part of the message that is surely the error's: the rest may be what was printed next.
    statement: str
    # Its first line, and that line's index.
    line: Line
    position: int
    frames: list[RawFrame] = field(default_factory=list)
    # The text of the errors that announced it.
    wrappers: str = ""
    # The class that Python printed, where Paddle's own stands inside it.
    outer_exception: str | None = None
    follows_previous: bool = False

    @property
    def text(self) -> str:
        label = f"{self.exception}: " if self.exception else ""
        return f"{self.wrappers}{label}{self.message}".strip()


class FoundErrors(NamedTuple):
    """A text's errors in order, the frames that lead to none, and its lines with the errors' marked as such."""

    lines: list[Line]
    errors: list[Error]
    orphan_frames: list[RawFrame]


def find_errors(lines: Sequence[Line]) -> FoundErrors:
    finder = _Finder(lines)
    while finder.position < len(lines):
        finder.read_line()
        finder.position += 1
    return FoundErrors(finder.lines, finder.errors, finder.frames)


class _Finder:
    """Walks the lines once, collecting frames until an error claims them."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = list(lines)
        self.position = 0
        self.errors: list[Error] = []
        self.frames: list[RawFrame] = []
        self.seen: Counter[str] = Counter()
        self.wrapper: Error | None = None
        # C++ prints its stack after the message.
        self.open_error: Error | None = None
        # The next error was raised while the last was handled.
        self.chained = False
        # The next line with words is a message, whatever it looks like.
        self.announced = False
        # Python says that it ignores the next exception.
        self.ignored = False
        # The next line is the source of the last frame.
        self.wants_code = False
        self.in_notebook = False

    def read_line(self) -> None:
        text = self.lines[self.position].text
        if not text:
            return
        shapes = _SHAPES.names(text)
        if shapes and shapes[0] in LAYOUTS.sources:
            self._read_frame(text, shapes[0])
            return
        if "ignored" in shapes:
            self.ignored = True
        if "run_start" in shapes:
            self._begin_run()
        if "header" in shapes:
            self._read_header(text, shapes)
            return
        start = self._error_start(text)
        if self.wants_code and (start is None or start.rank < Rank.LOGGED or self._is_numbered(text)):
            self._read_code(text)
        elif start:
            self._read_error(text, start)

    def _is_numbered(self, text: str) -> bool:
        return self.in_notebook and contains(_NUMBERED, text)

    def _begin_run(self) -> None:
        """Forget the run before: its wrapper announces nothing here, and its errors count toward no limit."""
        self.wrapper = self.open_error = None
        self.chained = self.announced = self.wants_code = False
        self.seen.clear()

    def _claim_line(self) -> None:
        """Mark the current line as part of an error."""
        line = self.lines[self.position]
        self.lines[self.position] = Line(line.text, "log", "", line.section, line.is_title, in_error=True)

    def _error_start(self, text: str) -> ErrorStart | None:
        start = find_error_start(text)
        is_announced = self.announced and any(map(str.isalpha, text))
        if is_announced:
            self.announced = False
        if start and start.rank == Rank.RAISED:
            return start
        if is_announced and not contains(r"^\W*\p{Han}", text):
            message = replace_all(r"^\W*(?:Error: *)?", text)
            return ErrorStart("announced", Rank.RAISED, None, 0, len(text) - len(message))
        if self.frames and ": " in text[:80]:
            return traceback_end(text) or start
        return start

    def _read_header(self, text: str, shapes: list[str]) -> None:
        self._claim_line()
        if "chained" in shapes:
            self.chained = True
        self.announced = "announces" in shapes
        self.wants_code = False
        if "Traceback" in text:
            self.open_error = None

    def _read_frame(self, text: str, layout: str) -> None:
        frame = read_frame(text, layout)
        self._claim_line()
        self.announced = False
        self.wants_code = layout != "cpp" and not frame.code
        self.in_notebook = layout in ("notebook", "cell")
        if frame.file or frame.function:
            stack = self.open_error.frames if self.open_error and layout == "cpp" else self.frames
            stack.append(frame)
        # In a collapsed log, the last frame's line holds the error too.
        rest = frame.code
        if rest and (start := find_error_start(rest)) and start.rank >= Rank.SECONDARY:
            frame.code = rest[: start.offset].strip()
            self._read_error(rest, start)

    def _read_code(self, text: str) -> None:
        """Take the line after a frame as its source."""
        if self._is_numbered(text):
            self._claim_line()
            return
        self.wants_code = False
        code = replace_all(_POINTED_AT, text)
        if code == text and contains(_SPOKEN, text):
            return
        self._claim_line()
        if self.frames:
            self.frames[-1].code = code.strip()

    def _read_error(self, text: str, start: ErrorStart) -> None:
        self.wants_code = False
        position = self.position
        is_prose = self.lines[position].role == "prose"
        if is_prose and not start.exception and not is_asserted(last_clause(text[: start.offset])):
            return
        if self._is_remark_in_code(text, start):
            return
        self.seen[start.format] += 1
        if self.seen[start.format] > _MOST_OF_A_FORMAT and not self.frames:
            return
        statement, message = self._read_message(text, start)
        error = Error(rank_of(start, message), start.exception, message, statement, self.lines[position], position)
        if self.ignored and error.rank == Rank.RAISED:
            error.rank = Rank.NOTICE
            self.ignored = False
        if start.rank >= Rank.SECONDARY:
            self._give_stack(error)
        self.errors.append(error)

    def _is_remark_in_code(self, text: str, start: ErrorStart) -> bool:
        """Whether a comment only speaks of an error. People also paste a whole one beside the line that raised it."""
        is_code = self.lines[self.position].role == "code"
        return is_code and start.rank < Rank.RAISED and contains(COMMENT, text[: start.offset + 1])

    def _read_message(self, text: str, start: ErrorStart) -> tuple[str, str]:
        """The statement and the whole message. The lines that continue it are passed over."""
        if start.rank == Rank.NAMED:
            return "", ""
        first, speech = split_speech(text, start)
        self._keep_speech(text, start, speech)
        if first and "raises an" not in first and contains(_WRAPPER, first):
            return first, first
        is_one_line = start.rank < Rank.SECONDARY and start.format != "glog_error"
        following = self.lines[self.position + 1 : self.position + 1 + LOOK_AHEAD]
        lines, is_sure = continuation(first, following, is_closed=bool(speech) or is_one_line)
        parts = [first] if first else []
        for line in lines:
            self.position += 1
            if line.text:
                parts.append(split_speech(line.text)[0])
                self._claim_line()
        message = " ".join(parts)[:LONGEST_MESSAGE]
        if is_sure or first.endswith(":") or not parts:
            return message, message
        return parts[0], message

    def _keep_speech(self, text: str, start: ErrorStart, speech: str) -> None:
        """Of the current line's words, leave the reporter those around the error."""
        line = self.lines[self.position]
        if line.role != "prose":
            self.lines[self.position] = line._replace(words="", in_error=True)
        elif start.rank > Rank.PHRASE or speech:
            words = f"{text[: start.offset]} {speech}".strip()
            self.lines[self.position] = line._replace(words=words, in_error=not contains(_SENTENCE, words))

    def _give_stack(self, error: Error) -> None:
        """Give an error the frames before it, and all that its wrapper had."""
        error.frames, self.frames = self.frames, []
        error.follows_previous, self.chained = self.chained, False
        if (wrapper := self.wrapper) is not None:
            error.wrappers = wrapper.text + " " if wrapper.text != error.text else ""
            error.outer_exception = wrapper.outer_exception or wrapper.exception
            error.frames = wrapper.frames + error.frames
            error.follows_previous = wrapper.follows_previous
            self.errors = [other for other in self.errors if other is not wrapper]
        self.wrapper = None
        if contains(_WRAPPER, error.message):
            self.wrapper = error
            error.rank, error.statement = Rank.NAMED, ""
        self.open_error = error
