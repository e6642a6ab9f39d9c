"""Find each error in a report's lines, with its whole message and its stack."""

from collections import Counter
from dataclasses import dataclass, field

from bot.patterns import Scanner, contains, replace_all
from bot.report.errors.frames import LAYOUTS, RawFrame, read_frame
from bot.report.errors.messages import LONGEST_MESSAGE, LOOK_AHEAD, continuation, split_speech
from bot.report.errors.starts import ErrorStart, Rank, find_opening, rank_of, traceback_end
from bot.report.lines import STACK_HEADER, Line
from bot.report.prose import is_asserted, last_clause

# A log may repeat an error thousands of times, and the root is among the first.
_MOST_OF_A_LOOK = 60
# A message that only announces the real one, which comes after the stacks.
_WRAPPER = (
    r"^[^\pL\pN]*$|^In (?:user|transformed) code:?$|^Invoke operator \w+ error\.?$"
    r"|^'?DataLoader worker ?\(\d+\) caught \w+ with message:?$"
    r"|^\(Fatal\) Operator \w+ raises an? \S+ exception\.(?: The exception content is)?$"
)
_SHAPES = Scanner(
    {
        "header": rf"^\W*(?:C\+\+ )?(?:{STACK_HEADER})|Traceback \(most recent call last\)",
        "chained": r"^\W*(?:During handling of the above|The above exception was the direct)",
        "announces": r"^\W*(?:Error Message Summary|C\+\+ Call ?stacks:)",
        "ignored": r"^Exception ignored in|^Error in atexit",
        # A notebook shows several lines of source, and points at one.
        "arrow": r"^\s*-+> *\d+ ",
        "numbered": r"^\s*\d+(?: |$)|^\s*\(\.\.\.\)",
        "spoken": r"^[^\"'#]*\p{Han}|\bI ",
    }
)


@dataclass(slots=True)
class Error:
    """One error. `wrappers` is the text of those that announced it."""

    rank: Rank
    exception: str | None
    message: str
    # The part of the message that is surely the error's: the rest may be what was printed next.
    statement: str
    line: Line
    frames: list[RawFrame] = field(default_factory=list)
    wrappers: str = ""
    # The class that Python printed, where Paddle's own stands inside it.
    outer_exception: str | None = None
    follows_previous: bool = False

    @property
    def text(self) -> str:
        return f"{self.wrappers}{self.exception + ': ' if self.exception else ''}{self.message}".strip()


def find_errors(lines: list[Line]) -> tuple[list[Error], list[RawFrame]]:
    """The errors in order, and the frames that lead to none. Their lines are marked as no longer prose."""
    finder = _Finder(lines)
    while finder.position < len(lines):
        finder.read_next()
    return finder.errors, finder.frames


class _Finder:
    """Walks the lines once, collecting frames until an error claims them."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.position = 0
        self.errors: list[Error] = []
        self.frames: list[RawFrame] = []
        self.seen: Counter[str] = Counter()
        self.wrapper: Error | None = None
        # C++ prints its stack after the message.
        self.open_error: Error | None = None
        self.chained = self.announced = self.ignored = self.wants_code = self.in_notebook = False

    def read_next(self) -> None:
        line = self.lines[self.position]
        self.position += 1
        if not line.text:
            return
        if layouts := LAYOUTS.names(line.text):
            self._read_frame(line, layouts[0])
            return
        shapes = _SHAPES.names(line.text)
        self.ignored |= "ignored" in shapes
        if "numbered" in shapes and not self.in_notebook:
            shapes.remove("numbered")
        if "header" in shapes:
            self._read_header(line, shapes)
            return
        opening = self._opening(line.text)
        if self.wants_code and (opening is None or opening.rank < Rank.LOGGED or "numbered" in shapes):
            self._read_code(line, shapes)
        elif opening:
            self._read_error(line, line.text, opening)

    def _opening(self, text: str) -> ErrorStart | None:
        opening = find_opening(text)
        is_sure = opening is not None and opening.rank == Rank.RAISED
        if self.announced and any(map(str.isalpha, text)):
            self.announced = False
            if not is_sure and not contains(r"^\W*\p{Han}", text):
                return ErrorStart(
                    "announced", Rank.RAISED, None, 0, len(text) - len(replace_all(r"^\W*(?:Error: *)?", text))
                )
        if self.frames and not is_sure and ": " in text[:80]:
            return traceback_end(text) or opening
        return opening

    def _read_header(self, line: Line, shapes: list[str]) -> None:
        _claim(line)
        self.chained |= "chained" in shapes
        self.announced = "announces" in shapes
        self.wants_code = False
        if "Traceback" in line.text:
            self.open_error = None

    def _read_frame(self, line: Line, layout: str) -> None:
        frame = read_frame(line.text, layout)
        _claim(line)
        self.announced = False
        self.wants_code = layout != "cpp" and not frame.code
        self.in_notebook = layout in ("notebook", "cell")
        if frame.file or frame.function:
            (self.open_error.frames if self.open_error and layout == "cpp" else self.frames).append(frame)
        # In a collapsed log, the last frame's line holds the error too.
        rest = frame.code
        if rest and (opening := find_opening(rest)) and opening.rank >= Rank.ECHO:
            frame.code = rest[: opening.start].strip()
            self._read_error(line, rest, opening)

    def _read_code(self, line: Line, shapes: list[str]) -> None:
        """The line after a frame is its source."""
        self.wants_code = "numbered" in shapes
        if shapes == ["spoken"]:
            return
        _claim(line)
        if self.frames and not self.wants_code:
            self.frames[-1].code = (replace_all(_SHAPES.sources["arrow"], line.text) if shapes else line.text).strip()

    def _read_error(self, line: Line, text: str, opening: ErrorStart) -> None:
        self.wants_code = False
        if line.role == "prose" and not opening.exception and not is_asserted(last_clause(text[: opening.start])):
            return
        self.seen[opening.look] += 1
        if self.seen[opening.look] > _MOST_OF_A_LOOK:
            return
        statement = message = ""
        if opening.rank > Rank.NAMED:
            first, speech = split_speech(text, opening)
            is_one_line = opening.rank < Rank.ECHO and opening.look != "glog_error"
            statement, message = self._whole_message(first, is_closed=bool(speech) or is_one_line)
            if opening.rank > Rank.PHRASE or line.role != "prose" or speech:
                line.words = f"{text[: opening.start]} {speech}".strip() if line.role == "prose" else ""
                line.in_error = not contains(r"\p{Han}|[a-z]+ [a-z]+ ", line.words)
        error = Error(rank_of(opening, message), opening.exception, message, statement, line)
        if self.ignored and error.rank == Rank.RAISED:
            error.rank, self.ignored = Rank.NOTICE, False
        if opening.rank >= Rank.ECHO:
            self._give_stack(error)
        self.errors.append(error)

    def _whole_message(self, first: str, *, is_closed: bool) -> tuple[str, str]:
        """The statement and the whole message."""
        if first and "raises an" not in first and contains(_WRAPPER, first):
            return first, first
        lines, is_sure = continuation(
            first, self.lines[self.position : self.position + LOOK_AHEAD], is_closed=is_closed
        )
        self.position += len(lines)
        parts = [first] if first else []
        for line in filter(lambda line: line.text, lines):
            parts.append(split_speech(line.text)[0])
            _claim(line)
        message = " ".join(parts)[:LONGEST_MESSAGE]
        return (message if is_sure or first.endswith(":") or not parts else parts[0]), message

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
        self.wrapper = error if contains(_WRAPPER, error.message) else None
        if self.wrapper:
            error.rank, error.statement = Rank.NAMED, ""
        self.open_error = error


def _claim(line: Line) -> None:
    line.role, line.words, line.in_error = "log", "", True
