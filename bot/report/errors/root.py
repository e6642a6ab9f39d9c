"""Choose the root among a report's errors, and give it a fingerprint."""

import hashlib
from itertools import takewhile

from bot.patterns import contains, pattern, replace_all
from bot.report.errors.finder import Error
from bot.report.errors.frames import RawFrame, stack_of
from bot.report.errors.messages import LOCATION
from bot.report.errors.starts import Rank
from bot.report.model import Frame, Signature

MESSAGE_LIMIT = 300
_OPERATOR = (
    r"\boperator ?< ?([\w.]+) ?> ?error|Invoke operator (\w+) error|(?:\bOperator|\]) (\w+) raises an"
    r"|\bOperator [(\"](\w+)[)\"] "
)
_NOISE = rf"{LOCATION}|\[operator ?<[^\]]*\]|\[TimeInfo: [^\]]*\]"
HINT = r"\s*\[(?:Hint|Advise|SignalInfo|TimeInfo)\b.*"
FOLDERS = r"(?:[A-Za-z]:|~|\.{0,2})(?:[\\/]+[^\s\\/'\"`:,()]+(?: [^\s\\/'\"`:,()]+){0,3})+[\\/]+"
# What differs from one machine or run to the next, in the order in which it is blanked.
_VARIABLE = (
    (FOLDERS, ""),
    (r"0x[0-9a-fA-F]+|\b[0-9a-f]{12,}\b", "0"),
    (r"\[[-\d, L?]*\]|\([-\d, L?]*,[-\d, L?]*\)", "[]"),
    (r"-?\d+(?:\.\d+)*(?:e[-+]?\d+)?(?: ?[kKMGTPE]?i?B\b)?", "0"),
)
# These numbers name the error itself.
_CODE = r"(?i)(?:error ?\(|errno:? ?|winerror |error #|0xC0000)([0-9a-f]+)"


def root_signatures(errors: list[Error], title: Error | None, loose_frames: list[RawFrame]) -> list[Signature]:
    """The root error and then its other readings, best first."""
    if not errors and title is None:
        return []
    root = _choose(errors, title)
    if root is title:
        # The body may hold the stack of an error that only the title quotes.
        root.frames = [frame for error in errors if error.rank <= Rank.NAMED for frame in error.frames]
    start = next((index for index, error in enumerate(errors) if error is root), len(errors))
    chain = [root, *takewhile(lambda error: error.follows_previous, errors[start + 1 :])]
    repeats = [error for error in errors if error is not root and error.statement == root.statement]
    echoes = [error for error in errors if error.rank == Rank.ECHO and "signal" not in error.message]
    later = [error for error in errors[start + 1 :] if error.rank == Rank.RAISED]
    weak = [error for error in (*errors, title) if error and error is not root and error.rank <= Rank.NOTICE]

    # The last class of the run is the one that ended it, even where an earlier error is the cause.
    enders = [*reversed(echoes), *reversed(chain), *repeats, *later, *([title] if title else []), *weak]
    exception = next(filter(None, (error.outer_exception or error.exception for error in enders)), None)
    stack = stack_of([frame for error in (*chain, *repeats) for frame in error.frames] or loose_frames)
    others = [error for error in chain[1:] if error.rank == Rank.RAISED]
    if root.rank < Rank.RAISED:
        weaker = [error for error in (title, *errors) if error and error is not root and error.statement]
        others += sorted(weaker, key=lambda error: -error.rank)[:8]
    return [_signature(error, exception, stack, repeats + weak if error is root else []) for error in (root, *others)]


def _choose(errors: list[Error], title: Error | None) -> Error:
    best = max((error.rank for error in errors), default=None)
    if title and (best is None or (best < Rank.LOGGED and title.rank > best)):
        return title
    rivals = [error for error in errors if error.rank == best]
    # The GPU reports late, so its assertion may stand anywhere among the errors that it caused.
    rivals = [error for error in rivals if error.message.startswith("Assertion `")] or rivals
    # Of several errors, the first is the cause of the rest, unless the title says which one the report is about.
    if title and len(title.statement) >= 20:
        quoted = title.statement[:40].casefold()
        titled = (error for error in rivals if not error.follows_previous and quoted in error.message.casefold())
        first = next(titled, rivals[0])
    else:
        first = rivals[0]
    # Reporters often quote the start of an error in a sentence before they paste it whole.
    fuller = (error for error in rivals if error.message.startswith(first.statement[:60]))
    return max(fuller, key=lambda error: (error.line.in_error, bool(error.frames)), default=first)


def _signature(error: Error, exception: str | None, stack: tuple[Frame, ...], others: list[Error]) -> Signature:
    operator = _operator_in(" ".join([*(each.text for each in (error, *others)), error.line.text[:MESSAGE_LIMIT]]))
    message = " ".join(replace_all(_NOISE, error.statement).split())
    # All crashes read alike; only where they happened tells them apart.
    place = stack[-1].function if stack and (error.rank == Rank.CRASH or not message) else ""
    return Signature(
        exception=exception,
        operator=operator,
        message=message[:MESSAGE_LIMIT].rstrip(),
        fingerprint=fingerprint(exception, operator, message, place),
        frames=stack,
        text=error.text,
        origin=error.line.text.strip()[:MESSAGE_LIMIT],
    )


def bare_signature(text: str, frames: tuple[Frame, ...], root: Signature | None) -> Signature:
    """A line that may be an error's message, though nothing marks it as one."""
    text = " ".join(text.split()).strip("`")
    message, exception = text[:MESSAGE_LIMIT], root.exception if root else None
    operator = _operator_in(text) or (root.operator if root else None)
    return Signature(
        exception=exception,
        operator=operator,
        message=message,
        fingerprint=fingerprint(exception, operator, message),
        frames=frames,
        text=text,
        origin=message,
    )


def _operator_in(text: str) -> str | None:
    match = pattern(_OPERATOR).search(text) if contains(_OPERATOR, text) else None
    return next(filter(None, match.groups())) if match else None


def fingerprint(exception: str | None, operator: str | None, message: str, place: str = "") -> str:
    """The same for the same error on another machine."""
    core = (replace_all(HINT, message) or message)[:1000]
    code = pattern(_CODE).search(core) if contains(_CODE, core) else None
    for source, blank in _VARIABLE:
        core = replace_all(source, core, blank)
    letters = "".join(filter(str.isalnum, core.casefold()))[:160]
    parts = (exception or "", operator or "", code[1] if code else "", letters, place)
    return "v1:" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]
