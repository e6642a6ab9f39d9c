"""Whose code failed: the reporter's own, or that of a suite, a converter or a demo that they ran."""

from bot.patterns import contains, replace_all
from bot.report.model import BugSign, Environment, Frame, Kind, Outline, Role, Signature

# A suite's package or scripts, or a clone of one. The framework's own folder is plain `paddle`.
_SUITE_FOLDER = (
    r"(?:^|/)(?:\.?paddle(?:[a-z0-9]+|_serving\w+)|pp[a-z]{3,}|x2paddle|pahelix|pgl|parl|visualdl|fastdeploy|tools)/"
)
_CLONE = r"(?:^|/)(?:Paddle[A-Z0-9]|X2Paddle|FastDeploy)[\w.-]*/[^/]+/"
_INSTALLED = r"^.*(?:-packages|\.egg|/[Ll]ib/python[\d.]*)/"
_NOT_A_SCRIPT = r"(?:^|/)paddle/|^<(?:frozen|string|decorator)"

# The source lines that a traceback prints are not the reporter's to show.
_TRACEBACK_SOURCE = r"(?m)^.*File \".*\n.*|^\W*\d+ .*"
_MODEL_CODE = (
    r"\bdef (?:forward|__getitem__)\(|\.backward\(\)|\.copy_from_cpu\(|\b(?:nn|F|fluid)\.[\w.]+\("
    r"|\bpaddle\.(?:nn|io|jit|static|optimizer|metric|Model|to_tensor|rand\w*|ones|zeros)\b[\w.]*\("
)
_CONFIG = r"(?i)\bya?ml\b|\bconfigs?/|--config\b"

_NOT_FOUND = r"(?i)\b404\b.{0,3}Not Found|(?:error|code|status)\W{0,3}404\b"
_OWN_ADDRESS = r"(?i)https?://[\w.-]*(?:bcebos\.com|paddlepaddle\.org)"
# Baidu's object store, where the suites keep their models, answers so for a file that is gone.
_NO_SUCH_KEY = r"\bNoSuchKey\b"
_PATCH = (
    r"(?m)^\W*diff --git |^```diff"
    r"|建议.{0,6}(?:改|修复)|提交?个? ?(?i:pr)\b|(?:open|send|submit) a (?:PR|pull request)"
)
_LINK_TO_A_LINE = r"(?i)github\.com/PaddlePaddle/[\w.-]+/blob/\S+#L\d"
_EXAMPLE = r"(?i)官方|示例|样例|例子|例程|教程|demo|\b(?:example|sample|tutorial|quick ?start)\b"
_UNCHANGED = (
    r"(?i)[未没]有?做?过?(?:任何)?(?:修改|改动|更改|[改动]过)|原封不动|一[行字][都也]?[未没]改"
    r"|\bun(?:changed|modified)\b|\bwithout (?:any )?(?:modif|chang)|\bno (?:changes|modifications)\b|changed nothing"
)
_THEIR_OWN = r"(?i)自己|自定义|只更?[改换在]|除了|其[他它余]|\b(?:my own|custom|except|only changed)\b"
_UNDEFINED_NAME = ("NameError", "UnboundLocalError")


def fails_in_suite(signature: Signature | None) -> bool:
    """Whether the last line to run, the framework and other libraries aside, is a suite's."""
    frame = _deciding_frame(signature)
    return frame is not None and _is_suites(frame)


def role_of(outline: Outline, environment: Environment) -> Role | None:
    """What the reporter can change. None if the report does not show it: a bare `train.py` may be anyone's."""
    if contains(_MODEL_CODE, replace_all(_TRACEBACK_SOURCE, outline.log)):
        return "coder"
    frame = _deciding_frame(outline.signature)
    runs_a_suite = _is_suites(frame) if frame else bool(environment.suite or environment.product)
    if not runs_a_suite:
        return None
    return "configurer" if contains(_CONFIG, f"{outline.prose}\n{outline.log}") else "runner"


def bug_sign(kind: Kind, signature: Signature | None, body: str) -> BugSign | None:
    """What makes the fault look like the repository's own. Links count, so `body` is the issue as it was written."""
    is_gone = contains(_NOT_FOUND, body) and contains(_OWN_ADDRESS, body)
    if is_gone or contains(_NO_SUCH_KEY, body):
        return "dead-link"
    if kind != "failure":
        return None
    if contains(_PATCH, body):
        return "patch"
    if _uses_undefined_name(signature):
        return "undefined-name"
    if contains(_LINK_TO_A_LINE, body):
        return "line-named"
    if contains(_UNCHANGED, body) and contains(_EXAMPLE, body) and not contains(_THEIR_OWN, body):
        return "unchanged-example"
    return None


def _uses_undefined_name(signature: Signature | None) -> bool:
    """Whether a suite's line reads a variable, or an attribute of its own object, that it never set."""
    frame = _deciding_frame(signature)
    if signature is None or frame is None or not _is_suites(frame):
        return False
    if signature.exception in _UNDEFINED_NAME:
        return frame == signature.frames[-1]
    _, lacks, attribute = signature.message.partition("object has no attribute '")
    return bool(lacks) and "self." + attribute.partition("'")[0] in frame.code


def _deciding_frame(signature: Signature | None) -> Frame | None:
    """The last Python frame that is a suite's or the reporter's."""
    frames = signature.frames if signature else ()
    return next((frame for frame in reversed(frames) if frame.file and (_is_suites(frame) or _is_script(frame))), None)


def _is_suites(frame: Frame) -> bool:
    path = frame.file or ""
    if contains(_INSTALLED, path):
        # Only the package counts: an environment is often named after the suite.
        package = replace_all(_INSTALLED, path).partition("/")[0]
        return contains(_SUITE_FOLDER, f"{package}/")
    return contains(_SUITE_FOLDER, path) or contains(_CLONE, path)


def _is_script(frame: Frame) -> bool:
    return not contains(f"{_INSTALLED}|{_NOT_A_SCRIPT}", frame.file or "")
