"""How the first line of an error looks, and how much each look says about the cause."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

from bot.patterns import Scanner, any_of, contains, pattern
from bot.report.lines import BEFORE_LEVEL
from bot.report.prose import ENGLISH_RUN, QUOTES_AN_ERROR


class Rank(IntEnum):
    """The highest-ranking error of a report is its root."""

    NAMED = 0  # an exception's class, and no message
    PHRASE = 1  # words that errors use
    NOTICE = 2  # a launcher or a shell says that something died
    LOGGED = 3  # logged as an error, though the program may have gone on
    ECHO = 4  # often the consequence of another error
    CRASH = 5  # a fatal signal
    RAISED = 6


CLASS = r"(?:_?[A-Z][A-Za-z0-9]*(?:Error|Exception)|EnforceNotMet|KeyboardInterrupt|StopIteration|BadAlloc)"
_CODES = (
    "InvalidArgument|NotFound|OutOfRange|AlreadyExists|ResourceExhausted|PreconditionNotMet|PermissionDenied"
    "|ExecutionTimeout|Unimplemented|Unavailable|Fatal|External|InvalidType"
)
_SIGNALS = "SIG(?:SEGV|ILL|BUS|FPE|KILL|ABRT)"

# Each pattern's group `at` marks where the message begins. The first that fits a line wins.
_ERROR_FORMATS: dict[str, tuple[Rank, str]] = {
    "raised": (Rank.RAISED, rf"\b(?:[a-z_][\w.]*\.)?(?P<name>{CLASS})\**\s?[:：](?: :)*\s*(?P<at>)"),
    "raised_plain": (
        Rank.RAISED,
        r"^\W*(?:[a-z_][\w.]*\.(?P<name>error|Error|timeout|Empty)|(?P<bare>Exception|[a-z]+Error)): (?P<at>)",
    ),
    "thrown": (Rank.RAISED, r"terminate called after throwing an instance of '(?:\w+::)*(?P<name>\w+)[^']*'(?P<at>)"),
    "what": (Rank.RAISED, r"\bwhat\(\):\s*(?P<at>)"),
    "coded": (Rank.RAISED, rf"(?:\b(?P<name>{CLASS}) +)?(?P<at>)\((?:{_CODES})\) +[^\s\p{{Han}}]"),
    "fatal_log": (Rank.RAISED, r"\bF\d{4} [\d:.]+ +\d+ [\w.]+:\d+\] (?P<at>)"),
    "assertion": (
        Rank.RAISED,
        r"(?P<at>)(?:Assertion [`'].*?[`'] failed|Enforce failed\. |Check failed: |enforce \S+ .*failed, )",
    ),
    "operator": (Rank.RAISED, r"(?P<at>)(?:Invoke operator \w+ error|\w+ raises an exception [\w:]+, )"),
    "loader": (
        Rank.RAISED,
        "(?P<at>)"
        + any_of(
            [
                r"[\w./+-]+: cannot open shared object file|error while loading shared libraries",
                r"(?:[\w./+-]+: )?version [`'‘]?(?:GLIBC|GLIBCXX|CXXABI)_\d|symbol lookup error"
                r"|[\w./+-]+: undefined symbol",
                r"Could not (?:locate|load library) [\w.+-]+\.(?:dll|so)|Unable to load any of \{lib"
                r"|Invalid handle\. Cannot load symbol",
                r"(?:由于)?找不到 ?[\w.+-]+\.(?:dll|so)\b|DLL load failed|OMP: Error #\d+"
                r"|Intel (?:one)?MKL FATAL ERROR|dyld(?:\[\d+\])?: ",
            ]
        ),
    ),
    "compiler": (
        Rank.RAISED,
        "(?P<at>)"
        + any_of(
            [
                r"CMake Error\b|nvcc fatal +:|(?:c\+\+|g\+\+|gcc|cc1plus|clang): (?:fatal |internal compiler )?error",
                r"[\w.+-]+\.(?:cc|cpp|cu|cuh|c|h|hpp|obj|lib)(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\))? ?: (?:fatal )?error\b",
                r"undefined reference to |(?:fatal )?error (?:C|LNK|MSB)\d{4}|\bld: cannot find",
            ]
        ),
    ),
    "pip": (
        Rank.RAISED,
        r"(?P<at>)(?:Could not find (?:a version|any downloads) that satisf|No matching distribution found"
        r"|\S+ is not a (?:supported|valid) wheel"
        r"|PackagesNotFoundError|No solution found when resolving|Cannot install .* conflicting dependencies)",
    ),
    "crash": (
        Rank.CRASH,
        "(?P<at>)"
        + any_of(
            [
                rf"\*\*\* {_SIGNALS} \(@|Windows fatal exception: |Fatal Python error: ",
                r"(?i:segmentation fault|\bsegfault|illegal (?:hardware )?instruction|(?:unexpected )?bus error"
                r"|floating point exception \()",
                r"段错误|非法指令|总线错误|double free or corruption|(?:free|malloc|munmap_chunk)\(\): "
                r"|corrupted size vs",
                r"(?:Process finished with exit code|进程已结束[，,] ?退出代码为?) ?(?:13[2-9]|-\d{9,})",
                r"(?:\b0[xX][cC]0000[0-9A-Fa-f]{3}|-107374\d{4}|322122\d{4})\b",
                rf"\b(?:[a-z]+ ){{0,2}}{_SIGNALS}\b",
            ]
        ),
    ),
    "killed": (
        Rank.ECHO,
        r"(?:^\W*|\d +|\p{Han}[\s:：\"“`]*)(?P<at>)(?:Killed|killed|已杀死|OOMKilled)(?:\W*$|\s{2}| +python"
        r"|\p{Han}|[，。])",
    ),
    "hint": (Rank.NOTICE, r"^\W*(?P<at>)\[Hint: "),
    "cuda": (
        Rank.ECHO,
        rf"(?:\b(?P<name>{CLASS}) +)?(?P<at>)"
        r"(?:(?i:(?:cuda|cudnn|cublas|cusolver|nccl) error ?[(:,\d])|CU(?:DNN|BLAS|SOLVER)_STATUS_[A-Z_]+"
        r"|cudaError[A-Z]\w+"
        r"|Out of memory error on GPU|Out of memory: Kill)",
    ),
    "glog_error": (Rank.LOGGED, r"\bE\d{4} [\d:.]+ +\d+ [\w.]+:\d+\] +(?P<at>)"),
    "error_log": (
        Rank.LOGGED,
        rf"(?:{BEFORE_LEVEL}(?:ERROR|FATAL|CRITICAL)\b[\]:\s-]+(?:20\d\d-[\d:, -]+\S+\])?"
        r"|(?:^\W*|\p{Han}[\s:：]*)(?:Error|error|ERROR|Fatal error) ?: )\s*(?P<at>)[^\s\p{Han}]",
    ),
    "stalled": (
        Rank.LOGGED,
        r"(?P<at>)(?:Found inf or nan|Retry to connect to |server not ready, wait \d"
        r"|[\w/]*(?i:loss|cost)[\w'\"]*\s*[:=]\s*\[?-?(?i:nan(?:xxx)?|inf)\b)",
    ),
    "notice": (
        Rank.NOTICE,
        r"(?P<at>)(?:Aborted \(core dumped\)|已放弃 ?\(|\bmake(?:\[\d+\])?: \*\*\*|ninja: build stopped"
        r"|LAUNCH INFO .*Exit code -?[1-9])",
    ),
    "spaced": (Rank.LOGGED, rf"\b(?P<name>{CLASS}) +(?P<at>)(?:[A-Z\[]\S* \S|'\w+')"),
    "repr": (Rank.LOGGED, rf"\b(?P<name>{CLASS})\((?P<at>)(?:\d+, )?['\"]"),
    "phrase": (
        Rank.PHRASE,
        r"(?P<at>)(?:No module named |(?:module|object) \S* ?has no attribute |cannot import name "
        r"|No such file or directory|\"(?:message|error|err_?msg)\": ?\"\w"
        r"|\S+ should not be null|Expected .*, but received |name \S+ is not defined"
        r"|(?:\w+ ){1,2}(?:is )?out of (?:range|bounds?)\b)",
    ),
    # Chinese has no other use for a whole English sentence.
    "quoted": (Rank.PHRASE, rf"{QUOTES_AN_ERROR}(?P<at>){ENGLISH_RUN}"),
    "named": (Rank.NAMED, rf"\b(?P<name>{CLASS})\b(?P<at>)"),
}
LOOKS = Scanner({name: source for name, (_, source) in _ERROR_FORMATS.items()})

# Errors that follow from another, whatever they look like.
_ECHOES = any_of(
    [
        r"Blocking queue is killed|DataLoader (?:\d+ workers|process \(pid.*\)) exit"
        r"|reader (?:thread )?(?:has )?raised",
        r"Process abort signal|SIGABRT|Fatal Python error: Aborted|returned non-zero exit status"
        r"|name 'libpaddle' is not defined",
        r"Broken pipe|Connection reset by peer|No such process|Engine core initialization failed",
    ]
)
_NOTICES = any_of(
    [
        r"ABORT!!!|Termination signal|SIGTERM|Failed to launch worker|Container failed|subprocess-exited-with-error",
        r"Can not import (?:paddle|avx|noavx) core|pip's dependency resolver does not|Command errored out"
        r"|^Exception in thread",
    ]
)
_WARNING = rf"^\W*W\d{{4}} \d|{BEFORE_LEVEL}WARN(?:ING)?\b|\w+Warning: |^\W*Warning: "
# Paddle 1.x logs these as warnings.
_FATAL_WARNING = r"\*\*\* SIG[A-Z]+ \(@|\w raises an exception "
# On one line, a kernel's assertion comes before the error that it causes.
_ASSERTION_FIRST = rf"Assertion `[^`]*` failed.*{CLASS}: "
# Source code names errors too.
_IN_CODE = r"\b(?:except|class) [\w., (]*$|\w\(f?[\"']$"
_SOURCE = (
    r"^\s*(?:-*> *)?(?:\d+ +)?(?:raise |except\b|assert |print\(|logg\w+\.\w+\(|#[^#]|f?[\"'][^\"']*[\"'][,)]*$)"
    r"|^\s+\d+ {2,}\S"
)


@dataclass(frozen=True, slots=True)
class ErrorStart:
    """The start of an error within a line."""

    look: str
    rank: Rank
    exception: str | None
    start: int
    message_start: int


def find_opening(text: str) -> ErrorStart | None:
    """Where an error begins in this line, if one does."""
    looks = LOOKS.names(text)
    for look in ["assertion"] if "assertion" in looks and contains(_ASSERTION_FIRST, text) else looks:
        if look != "raised" and contains(_SOURCE, text):
            return None
        rank, source = _ERROR_FORMATS[look]
        for match in islice(pattern(source).finditer(text), 5):
            # What a warning quotes did not stop the program.
            if contains(_WARNING, text[: match.start() + 1]) and not contains(_FATAL_WARNING, text):
                return None
            if contains(_IN_CODE, text[max(0, match.start() - 40) : match.start()]):
                continue
            groups = match.groupdict()
            at = match.start(pattern(source).groupindex["at"])
            return ErrorStart(look, rank, _once(groups.get("name") or groups.get("bare")), match.start(), at)
    return None


def _once(name: str | None) -> str | None:
    """Workers that write at the same moment print "ValueErrorValueError: : "."""
    return name and name[: (name + name).index(name, 1)]


def traceback_end(text: str) -> ErrorStart | None:
    """Right below a traceback's last frame, a class needs no telling name."""
    match = pattern(r"^(?:[a-z_][\w.]*\.)?([A-Z][a-z0-9]*[A-Z]\w*[a-z]): +").match(text)
    if match is None or match[1].endswith("Warning"):
        return None
    return ErrorStart("raised", Rank.RAISED, match[1], 0, match.end())


def rank_of(opening: ErrorStart, message: str) -> Rank:
    """An error's rank, once its message is known."""
    head = message[:300]
    if not head:
        return Rank.NAMED
    if opening.exception == "KeyboardInterrupt" or contains(_NOTICES, head):
        return min(opening.rank, Rank.NOTICE)
    if contains(_ECHOES, head):
        return min(opening.rank, Rank.ECHO)
    if "is detected by the operating system" in head:
        return Rank.CRASH
    return opening.rank
