"""Choose the root among a report's errors, and write it as a Signature."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from bot.patterns import any_of, contains, replace_all, search
from bot.report.errors.finder import Error
from bot.report.errors.formats import SUMMARIES, Rank
from bot.report.errors.frames import RawFrame, stack_of
from bot.report.model import Frame, Signature
from bot.report.text.log_syntax import LOCATION, LOGGED_LINE

MESSAGE_LIMIT = 300
_MOST_WEAK_READINGS = 8
_SUMMARY = any_of(summary.pattern for summary in SUMMARIES.values())
# Where its reason may stand, in lines: a traceback or two above it, or right below.
_REACH_OF_A_SUMMARY = range(-80, 4)
# A crash follows from an error that was logged just before it.
_REACH_OF_A_CRASH = range(-8, 0)
_BAD_ADDRESS = r"(?i)segmentation fault|SIGSEGV|段错误|signal \(?11"
_FATAL_LOG = r"^\W*F\d{4} |raises an exception"
# Paddle looks for it whether or not the run needs it.
_OPTIONAL_LIBRARY = "TensorRT dynamic library"
_OPERATOR = (
    r"\boperator ?< ?([\w.]+) ?> ?error|Invoke operator (\w+) error|(?:\bOperator|\]) (\w+) raises an"
    r"|\bOperator [(\"](\w+)[)\"] "
)
_NOISE = rf"{LOCATION}|\[operator ?<[^\]]*\]|\[TimeInfo: [^\]]*\]"


def root_signatures(errors: Sequence[Error], title: Error | None, orphan_frames: Sequence[RawFrame]) -> list[Signature]:
    """The root error and then its other readings, best first. `title` is the error that the title quotes."""
    if title and _title_says_more(title, errors):
        # The body may hold the stack of an error that only the title quotes.
        frames = [frame for error in errors if error.rank <= Rank.NAMED for frame in error.frames]
        return _Root(replace(title, frames=frames), errors, None).signatures(orphan_frames)
    if not errors:
        return []
    return _Root(_choose(errors, title), errors, title).signatures(orphan_frames)


def _title_says_more(title: Error, errors: Sequence[Error]) -> bool:
    return all(error.rank < min(title.rank, Rank.LOGGED) for error in errors)


def _choose(errors: Sequence[Error], title: Error | None) -> Error:
    root = _first_of_highest_rank(errors, title)
    if root.rank >= Rank.LOGGED and _is_summary(root):
        reach = _REACH_OF_A_SUMMARY
    elif _is_bare_crash(root):
        reach = _REACH_OF_A_CRASH
    else:
        return root
    nearby = (error for error in errors if error.position - root.position in reach)
    reasons = [error for error in nearby if error.rank >= Rank.LOGGED and not _is_summary(error)]
    return _first_of_highest_rank(reasons, title) if reasons else root


def _is_bare_crash(error: Error) -> bool:
    """Whether a process died of a bad address, as one does that goes on after a step has failed."""
    return error.rank == Rank.CRASH and contains(_BAD_ADDRESS, error.message)


def _is_summary(error: Error) -> bool:
    """Whether an error only says that a step failed."""
    return contains(_SUMMARY, error.statement)


def _first_of_highest_rank(errors: Sequence[Error], title: Error | None) -> Error:
    best = max(error.rank for error in errors)
    rivals = [error for error in errors if error.rank == best]
    # The GPU reports late, so its assertion may stand anywhere among the errors that it caused.
    rivals = [error for error in rivals if error.message.startswith("Assertion `")] or rivals
    # Of several errors, the first is the cause of the rest, unless the title says which one the report is about.
    first = _quoted_by(title, rivals) or _first_to_end_the_run(rivals)
    # Reporters often quote the start of an error in a sentence before they paste it whole.
    fuller = (error for error in rivals if error.message.startswith(first.statement[:60]))
    return max(fuller, key=lambda error: (error.line.in_error, bool(error.frames)), default=first)


def _first_to_end_the_run(errors: list[Error]) -> Error:
    """A program goes on after an error that it has caught. A later traceback is what ended it."""
    first = errors[0]
    if not any(error.frames and not _follows_from(first, error) for error in errors):
        return first
    return next(error for error in errors if not was_survived(error))


def _follows_from(earlier: Error, later: Error) -> bool:
    """Whether an error only sums up a failed step, or misses the module that the earlier one failed to install."""
    module = search(r"No module named '([\w.]+)'", later.message)
    return _is_summary(later) or (module is not None and module[1] in earlier.message)


def was_survived(error: Error) -> bool:
    """Whether an error has no stack, and is one that a logger printed or that a program tries and gets past."""
    if error.frames:
        return False
    is_logged = contains(LOGGED_LINE, error.line.text) and not contains(_FATAL_LOG, error.line.text)
    return is_logged or _OPTIONAL_LIBRARY in error.line.text


def _quoted_by(title: Error | None, errors: list[Error]) -> Error | None:
    if title is None or len(title.statement) < 20 or _is_summary(title):
        return None
    quoted = title.statement[:40].casefold()
    unchained = (error for error in errors if not error.follows_previous)
    return next((error for error in unchained if quoted in error.message.casefold()), None)


class _Root:
    """The root error, and what the report's other errors add to it."""

    def __init__(self, root: Error, errors: Sequence[Error], title: Error | None) -> None:
        self.root = root
        self.errors = errors
        self.in_title = [title] if title else []
        self.others = [error for error in errors if error is not root]
        position = next((index for index, error in enumerate(errors) if error is root), len(errors))
        self.later = errors[position + 1 :]
        self.consequences = list(takewhile(lambda error: error.follows_previous, self.later))
        self.repeats = [error for error in self.others if error.statement == root.statement]
        self.summaries = [error for error in self.others if error.rank > root.rank]
        self.weak = [error for error in self.others + self.in_title if error.rank <= Rank.NOTICE]

    def signatures(self, orphan_frames: Sequence[RawFrame]) -> list[Signature]:
        exception = self._final_exception()
        frames = [
            frame for error in (self.root, *self.consequences, *self.repeats, *self.summaries) for frame in error.frames
        ]
        stack = stack_of(frames or orphan_frames)
        first = _signature(self.root, exception, stack, self.repeats + self.weak)
        return [first, *(_signature(error, exception, stack, []) for error in self._other_readings())]

    def _final_exception(self) -> str | None:
        """The class that ended the run, even where an earlier error is the cause."""
        secondary = [error for error in self.errors if error.rank == Rank.SECONDARY and "signal" not in error.message]
        raised_later = [error for error in self.later if error.rank == Rank.RAISED]
        last_first = reversed([self.root, *self.consequences, *secondary])
        for error in (*last_first, *self.repeats, *raised_later, *self.in_title, *self.weak, *self.summaries):
            if exception := error.outer_exception or error.exception:
                return exception
        return None

    def _other_readings(self) -> list[Error]:
        readings = [error for error in self.consequences if error.rank == Rank.RAISED]
        if self.root.rank == Rank.RAISED:
            return readings
        weaker = [error for error in self.in_title + self.others if error.statement]
        if any(map(_is_bare_crash, self.summaries)):
            # The crash, and what a launcher says of it, would only lead away from its reason.
            weaker = [error for error in weaker if error.rank == Rank.LOGGED]
        return readings + sorted(weaker, key=lambda error: -error.rank)[:_MOST_WEAK_READINGS]


def _signature(error: Error, exception: str | None, stack: tuple[Frame, ...], related: list[Error]) -> Signature:
    texts = [error.text, *(other.text for other in related), error.line.text[:MESSAGE_LIMIT]]
    operator = _operator_in(" ".join(texts))
    message = " ".join(replace_all(_NOISE, error.statement).split())
    # All crashes read alike; only where they happened tells them apart.
    is_vague = error.rank == Rank.CRASH or not message
    function = stack[-1].function if stack and is_vague else ""
    return Signature(
        exception=exception,
        operator=operator,
        message=message[:MESSAGE_LIMIT].rstrip(),
        frames=stack,
        text=error.text,
        origin=error.line.text.strip()[:MESSAGE_LIMIT],
        statement=message,
        died_in=function,
    )


def bare_signature(text: str, frames: tuple[Frame, ...], root: Signature | None) -> Signature:
    """A line that may be an error's message, though nothing marks it as one."""
    text = " ".join(text.split()).strip("`")
    message = text[:MESSAGE_LIMIT]
    exception, operator = None, _operator_in(text)
    if root:
        exception, operator = root.exception, operator or root.operator
    return Signature(
        exception=exception,
        operator=operator,
        message=message,
        frames=frames,
        text=text,
        origin=message,
    )


def _operator_in(text: str) -> str | None:
    if match := search(_OPERATOR, text):
        return next(filter(None, match.groups()))
    return None
