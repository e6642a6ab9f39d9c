"""Keep only the last run of a log that holds several, as a launcher's `workerlog.N` does after each restart."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from bot.patterns import contains
from bot.report.errors.finder import Error, FoundErrors
from bot.report.errors.formats import Rank
from bot.report.text.lines import Line
from bot.report.text.log_syntax import RUN_START, VOICE

# A text of `unknown` origin is taken for a file if no one speaks in it.
Origin = Literal["issue", "file", "unknown"]

_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
_SHORTEST_FIRST_LINE = 20
# Each worker of a machine may print a run's first line. One that comes more often is a line of progress.
_MOST_WORKERS = 16
_MOST_RETRIES = 50
_MAIN_FUNCTIONS = ("<module>", "_run_module_as_main")
_SPEECH = rf"\p{{Han}}{{2}}|{VOICE}|\b(?:works|fails|comparison)\b|^[A-Z][a-z]+(?: [\w.,'=-]+)+:$"
# What a worker says when another one has died.
_PEER_LOST = r"(?i)nccl|gloo|connection|socket"
_CONNECTED = r"Successfully connected|(?i:\bloss ?[=:])"


def last_runs(found: FoundErrors, origin: Origin) -> FoundErrors:
    """What was found, without the errors of each log's earlier runs.

    In a file, a last run with no error cancels those before it. In an issue it cancels nothing: the reporter may have
    pasted it for comparison.
    """
    if not found.errors:
        return found
    logs = [range(len(found.lines))] if origin == "file" else list(_logs(found.lines))
    is_file = origin != "issue" and len(logs) == 1
    lines = list(found.lines)
    kept: list[Error] = []
    remaining = deque(found.errors)
    for log in logs:
        errors = []
        while remaining and remaining[0].position < log.stop:
            errors.append(remaining.popleft())
        run = _last_run(found.lines, log, errors, is_file=is_file)
        kept += (error for error in errors if error.position in run and not _was_overcome(error, lines, run))
        # The rules must not take an earlier run's error for a sign of this one's cause.
        for position in range(log.start, run.start):
            if lines[position].in_error:
                lines[position] = Line("", "blank")
    return FoundErrors(lines, kept, found.orphan_frames)


def _logs(lines: Sequence[Line]) -> Iterator[range]:
    """The stretches between fences, pictures and the reporter's sentences."""
    breaks = [position for position, line in enumerate(lines) if _is_break(line)]
    for start, stop in pairwise([0, *breaks, len(lines)]):
        yield range(start, stop)


def _is_break(line: Line) -> bool:
    if line.words:
        return contains(_SPEECH, line.words)
    return line.stands_for != "gap"


def _last_run(lines: Sequence[Line], log: range, errors: list[Error], *, is_file: bool) -> range:
    fatal = [error for error in errors if _is_fatal(error)]
    if not fatal:
        return log
    restarts = _restarts(lines, log, fatal)
    if not is_file:
        last_error = max((error.position for error in fatal if error.rank >= Rank.SECONDARY), default=0)
        restarts = [restart for restart in restarts if restart <= last_error]
    start = max(restarts, default=log.start)
    rerun = _after_same_script([error for error in fatal if error.position >= start])
    return range(max(start, rerun), log.stop)


def _is_fatal(error: Error) -> bool:
    return error.rank >= Rank.SECONDARY or (error.rank == Rank.NOTICE and error.line.in_error)


def _restarts(lines: Sequence[Line], log: range, fatal: list[Error]) -> list[int]:
    """After each fatal error, the first line that begins a run: one of Paddle's, or the log's own first line again."""
    opening = _opening(lines[log.start + 1 : fatal[0].position])
    restarts = []
    for start, stop in pairwise([*(error.position for error in fatal), log.stop]):
        for position in range(start + 1, stop):
            text = lines[position].text
            if (opening and text.translate(_WITHOUT_DIGITS) == opening) or contains(RUN_START, text):
                restarts.append(position)
                break
    return restarts


def _opening(before_error: Sequence[Line]) -> str | None:
    """A log's first line without its digits, if that line can mark the start of a run."""
    filled = [line for line in before_error if line.text]
    if not filled or filled[0].in_error or len(filled[0].text) < _SHORTEST_FIRST_LINE:
        return None
    shape = filled[0].text.translate(_WITHOUT_DIGITS)
    count = sum(line.copies for line in filled if line.text.translate(_WITHOUT_DIGITS) == shape)
    return shape if count <= _MOST_WORKERS else None


def _after_same_script(errors: list[Error]) -> int:
    """Where the last run begins if nothing marks it: a script dies only once, so its next death is another run's."""
    deaths = [error for error in errors if _script_of(error)]
    # Several scripts are the steps of one shell script, where the first failure causes the rest.
    if len(set(map(_script_of, deaths))) != 1:
        return 0
    for earlier, later in reversed(list(pairwise(deaths))):
        is_secondary = later.rank < Rank.RAISED or contains(_PEER_LOST, later.message)
        if earlier.text != later.text and not is_secondary:
            following = (error for error in errors if error.position > earlier.position)
            return next(error.position for error in following if not error.follows_previous)
    return 0


def _script_of(error: Error) -> str | None:
    """The script whose main thread an error ended."""
    if error.follows_previous or not error.frames or error.frames[0].function not in _MAIN_FUNCTIONS:
        return None
    return error.frames[0].file


def _was_overcome(error: Error, lines: Sequence[Line], run: range) -> bool:
    """Whether this is a worker's retry to connect, and it then did."""
    if not error.message.startswith(("Retry to connect", "server not ready")):
        return False
    following = lines[error.position + 1 : min(error.position + _MOST_RETRIES, run.stop)]
    return any(contains(_CONNECTED, line.text) for line in following)
