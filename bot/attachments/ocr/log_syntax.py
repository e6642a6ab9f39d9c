"""The marks by which a program's output is known: where its lines start, and whether a text is a log at all."""

from bot.patterns import pattern
from bot.report.errors.formats import Rank
from bot.report.errors.starts import find_error_start

_CLASS = r"(?:[A-Za-z_]\w*\.)*[A-Z]\w*(?:Error|Exception|Warning|NotMet|Interrupt)"
_PROMPT = r"(?:\([\w.-]+\) ?)?(?:\[?[\w.-]+@[\w.-]+[: ]|(?:PS )?[A-Z]:\\[^>]*>|[$#λ] |>>> |In ?\[\d*\])"
_STAMP = r"[IWEF]\d{4} \d\d:\d\d|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d(?:[,.]\d|\]| \S)|\[\w{3} \w{3} +\d+ ?\d\d:"
_VERDICT = r"Segmentation fault|Illegal instruction|Bus error|Aborted|Killed|段错误|非法指令|总线错误|已杀死|已放弃"
_OPENING = (
    rf"{_CLASS}(?::|$| +Traceback)|Traceback \(|File \"|(?:Fatal|error|fatal)\b[\w ]{{0,16}}:"
    r"|(?:\S{1,20} |\[)?(?:ERROR|WARNING|INFO|DEBUG|FATAL)[\]: ]"
    r"|Error Message Summary|C\+\+ (?:Traceback|Call ?[Ss]tacks)|Python Call ?[Ss]tacks|terminate called|CMake Error"
    r"|During handling of|The above exception|Process finished|进程已结束|\*\*\* |make(?:\[\d+\])?: "
    rf"|{_PROMPT}|{_STAMP}|(?:{_VERDICT})(?: ?[(:]|$)"
)
_LINE_START = pattern(rf"{_OPENING}|Error:|Exception\b|\d+ +(?:0x|void |std::|paddle|phi::|egr::)|-+> ?\d|PC: @")
# One of these makes a log, as an error does. A page or a receipt may have a word such as "error", but not these.
_SURE = pattern(
    rf"{_CLASS} ?:|Traceback \(most|File \".*\", line \d|\.(?:cc|cu|cpp|h):\d+|\w::\w|\blib[\w+-]+\.so\b|\w\.dll\b"
    r"|\b(?:ERROR|INFO|WARNING)\]? ?[:-] |\b[A-Z]+_STATUS_[A-Z]|\[Hint: |Error Message Summary|(?i:cuda error)"
    r"|\b(?:fatal|error): \S|CMake Error|core dumped|核心已转储|exit code|退出代码"
)
# Two lines that start as output does make one too.
_LIKELY = pattern(rf"(?m)^ *(?:{_OPENING})")


def starts_a_line(row: str) -> bool:
    """Whether `row` begins as a line of output does, rather than as the rest of a wrapped one."""
    return bool(_LINE_START.match(row))


def is_log(text: str) -> bool:
    """Whether `text` is a program's output, and not a document, a chart or a dialogue."""
    if _SURE.search(text) or len(list(_LIKELY.finditer(text))) >= 2:
        return True
    return any(start and start.rank >= Rank.CRASH for start in map(find_error_start, text.splitlines()))
