"""Whether a picture's text is a program's output at all."""

from bot.patterns import pattern
from bot.report.errors.formats import Rank
from bot.report.errors.starts import find_error_start
from bot.report.text.log_syntax import CLASS, OUTPUT_START, PROMPT

# One of these makes a log, as an error does. A page or a receipt may have a word such as "error", but not these.
_SURE = pattern(
    rf"{CLASS} ?:|Traceback \(most|File \".*\", line \d|\.(?:cc|cu|cpp|h):\d+|\w::\w|\blib[\w+-]+\.so\b|\w\.dll\b"
    r"|\b(?:ERROR|INFO|WARNING)\]? ?[:-] |\b[A-Z]+_STATUS_[A-Z]|\[Hint: |Error Message Summary|(?i:cuda error)"
    r"|\b(?:fatal|error): \S|CMake Error|core dumped|核心已转储|exit code|退出代码"
)
# Two lines that start as output does make one too.
_LIKELY = pattern(rf"(?m)^ *(?:{OUTPUT_START}|{PROMPT})")


def is_log(text: str) -> bool:
    """Whether `text` is a program's output, and not a document, a chart or a dialogue."""
    if _SURE.search(text) or len(list(_LIKELY.finditer(text))) >= 2:
        return True
    return any(start and start.rank >= Rank.CRASH for start in map(find_error_start, text.splitlines()))
