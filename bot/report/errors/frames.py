"""Read one step of a stack: Python's, a notebook's, or C++'s."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.patterns import Scanner, pattern
from bot.report.model import Frame
from bot.report.text.log_syntax import PYTHON_FRAME

LAYOUTS = Scanner(
    {
        "python": rf"^\W*{PYTHON_FRAME}",
        "notebook": r"^\s*(?:File )?(\S.*?\.py[co]?|<ipython-input[\w-]*>)(?::\d+,)? in ([\w.<>]+)(?:\(|\s*$|\s[^a-z])",
        "cell": r"^\s*(?:Cell|Input) (In ?\[\d+\]),()",
        "cpp": r"^\s*(?:#?\d+ +0x[0-9a-f]+|@ +0x[0-9a-f]+|\d+ +(?:[\w:*&]+ ){0,3}[\w<>]+::|\d{1,2}   [A-Za-z_])",
    }
)
_LONGEST = 200
_MOST_FRAMES = 200


@dataclass(slots=True)
class RawFrame:
    """A frame whose source line may be yet to come."""

    file: str | None
    function: str
    code: str = ""


def read_frame(text: str, layout: str) -> RawFrame:
    """The frame on a line in one of LAYOUTS. In a collapsed log its `code` is all the rest of the line.

    Logs are mostly frames, so the two common layouts are cut at the marks that LAYOUTS has found.
    """
    if layout == "cpp":
        return _cpp_frame(text)
    if layout == "python":
        return _python_frame(text)
    match = pattern(LAYOUTS.sources[layout]).match(text)
    return RawFrame(match[1].replace("\\", "/"), match[2]) if match else RawFrame(None, "")


def _cpp_frame(text: str) -> RawFrame:
    # Template arguments run to thousands of characters, and the name comes first.
    words = text[:_LONGEST].partition("(")[0].split()[1:]
    if words and words[0].startswith("0x"):
        del words[0]
    return RawFrame(None, " ".join(words))


def _python_frame(text: str) -> RawFrame:
    file, _, rest = text.partition("File ")[2][1:].replace("”", '"', 1).partition('"')
    file = file.replace("\\", "/")
    after_number = rest.replace("，", ", ", 2).partition("line ")[2].split(maxsplit=3)[1:]
    match after_number:
        case ["in", function, *code]:
            return RawFrame(file, function, " ".join(code))
        case ["in"]:
            return RawFrame(file, "")
        case _:
            return RawFrame(file, "", " ".join(after_number))


def stack_of(frames: Iterable[RawFrame]) -> tuple[Frame, ...]:
    """A stack with each frame once; of a very deep one, its two ends."""
    distinct = list(dict.fromkeys((frame.file, frame.function, frame.code) for frame in frames))
    del distinct[_MOST_FRAMES // 2 : -_MOST_FRAMES // 2]
    return tuple(
        Frame(file=file and file[-_LONGEST:], function=function[:_LONGEST], code=code[:_LONGEST])
        for file, function, code in distinct
    )
