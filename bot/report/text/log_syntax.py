"""The grammar of a program's output, as pieces of RE2 patterns. Whatever tells lines of a log apart builds on it."""

from bot.patterns import any_of, contains

DATE = r"(?:\d{4}[-/]\d\d[-/]\d\d|\d\d/\d\d/\d{4}|\d\d-\d\d|(?:[A-Z][a-z]{2} +){1,2}\d\d?)"
TIME = r"\d\d:\d\d:\d\d(?:[.,:]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?(?: 20\d\d)?"
# glog begins a line with its level and the date, as in `W0102 10:00:00.123 17 scope.cc:42] `.
GLOG = r"[IWEF]\d{4} "
# What stands before a log line's level: numbers, capitals and punctuation, and at most two names.
BEFORE_LEVEL = r"^[^a-z\p{Han}]*(?:[a-z][\w.]*[^a-z\p{Han}]*){0,2}\b"
LOGGED_LINE = rf"^\W*{GLOG}|{BEFORE_LEVEL}(?:INFO|DEBUG|WARN(?:ING)?|ERROR|CRITICAL)\b"
ROUTINE_LINE = rf"^\W*(?:I\d{{4}} |\[I +\d|[ID]/)|{BEFORE_LEVEL}(?:INFO|DEBUG)\b"
WARNING_LINE = rf"^\W*W\d{{4}} \d|{BEFORE_LEVEL}WARN(?:ING)?\b|\w+Warning: |^\W*Warning: "

CLASS = r"(?:_?[A-Z][A-Za-z0-9]*(?:Error|Exception)|EnforceNotMet|KeyboardInterrupt|StopIteration|BadAlloc)"
STACK_HEADER = (
    r"Traceback \((?:most recent|innermost) (?:call )?last\):?"
    r"|(?:C\+\+|Python|PaddlePaddle) Call ?[Ss]tacks(?: \([\w ]+\))?:"
    r"|Error Message Summary:?|During handling of the above exception, another exception occurred:"
    r"|The above exception was the direct cause of the following exception:"
)
PYTHON_FRAME = r"File [\"“][^\"”]+[\"”][,，] ?line \d+"
CPP_FRAME = r"\d{1,3} +(?:0x[0-9a-f]{6,}p|(?:void |bool |float |std::string )?(?:paddle|phi|std|egr|pir|common)::)"
# The place in Paddle's sources that raised an error.
LOCATION = r"\(at [^()]*:\d+\)|\bat [\[(][^\[\]()]*:\d+[\])]"
# What Paddle and its launchers print once, as a run begins.
RUN_START = (
    r"Please NOTE: device: |init nccl context|The server starts to listen on|Server listening on: "
    r"|tcp_utils\.cc:\d+\] Successfully connected|LAUNCH INFO .*- +Configuration"
)
# What a shell says of a process that died.
DEATH = r"(?:Segmentation fault|Illegal instruction|Bus error|Aborted|Killed|段错误|非法指令|总线错误|已杀死|已放弃)"
PROMPT = r"(?:\([\w.-]+\) ?)?(?:\[?[\w.-]+@[\w.-]+[: ]|(?:PS )?[A-Z]:\\[^>]*>|[$#λ] |>>> |In ?\[\d*\])"
# In source code or a config. `# ` after a shell's prompt is not one, nor is `#` before a frame's number.
COMMENT = r"(?:^|\s)(?://|/\* |#[^\d]).*"
# Words that a program does not print.
VOICE = r"\bI(?:'m|'ve|'d| [a-z]+)\b|(?i:\b(?:my|me|thanks?|anyone|anybody|hello|hi)\b)|[a-z] ?\?\s*$"

# How a line of output begins, even one that is cut short. It has no anchor of its own.
OUTPUT_START = any_of(
    [
        r"(?:[A-Za-z_]\w*\.)*[A-Z]\w*(?:Error|Exception|Warning|NotMet|Interrupt)(?: ?:|$| +Traceback)",
        r"Traceback \(|File \"|Error Message Summary|C\+\+ (?:Traceback|Call ?[Ss]tacks)|Python Call ?[Ss]tacks",
        r"During handling of|The above exception|terminate called|\*\*\* ",
        r"(?:Fatal|error|fatal)\b[\w ]{0,16}:|CMake Error|make(?:\[\d+\])?: ",
        r"(?:\S{1,20} |\[)?(?:ERROR|WARNING|INFO|DEBUG|FATAL)[\]: ]",
        rf"{GLOG}\d\d:\d\d|\[\w{{3}} \w{{3}} +\d+ ?\d\d:",
        r"\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d(?:[,.]\d|\]| \S)",
        rf"Process finished|进程已结束|{DEATH}(?: ?[(:]|$)",
    ]
)
# These begin a line too, but do not show that a text is a log.
_WEAK_START = r"(?:Error|Warning):|Exception\b|\d+ +(?:0x|void |std::|paddle|phi::|egr::)|-+> ?\d|PC: @"
_LINE_START = f"^(?:{OUTPUT_START}|{PROMPT}|{_WEAK_START})"


def starts_a_line(row: str) -> bool:
    """Whether `row` begins as a line of output does, rather than as the rest of a wrapped one."""
    return contains(_LINE_START, row)
