"""What the inbox knows of every thread. It is worked out once, when the thread is stored."""

from bisect import bisect_left
from datetime import datetime
from typing import NamedTuple

from bot.diagnosis.escaping import mask
from bot.history.entries import Entry, repository_of
from bot.history.error_keys import ENTRY_POINTS, PLUMBING, ErrorKeys, digest
from bot.history.fixes.comments import CommentDigest
from bot.history.fixes.pick import pick_fix
from bot.history.threads import PastThread
from bot.patterns import contains, pattern
from bot.report.model import Frame, Outline, Signature

_LONGEST_ERROR = 300
_PACKAGE = r"(?:site|dist)-packages/([^/]+)/"
# Whatever goes wrong with a model or its data surfaces in these.
_RUNS_EVERYTHING = r":(?:_*(?:do_)?(?:forward|infer|predict|eval|test|train|run|main|export)\w*|__init__|<\w+>)$"
# A message that many faults print tells one from another if it is this long, and its first numbers agree.
_LONG_MESSAGE = 8
_FEWEST_NUMBERS, _MOST_NUMBERS = 2, 4


class ThreadFacts(NamedTuple):
    """A tuple, since the inbox loads one for each thread. Times are seconds since the epoch."""

    number: int
    is_issue: bool
    title: str
    url: str | None
    author: str | None
    opened_at: float | None
    is_open: bool
    closed_at: float | None
    # When the word passed to a maintainer, then back, and so on. None if the source has no comments.
    turns: list[float | None] | None
    # Since when it has a fix. 0 if the source does not tell when.
    fixed_at: float | None
    # With spaces between.
    title_terms: str
    bug_sign: str | None
    error: str | None
    # The function of the repository's own code that raised the error, as `file:function`.
    place: str | None
    # Reports that share this show the same error: a message that tells, or else any message from the same place.
    error_key: str | None
    # Reports that share this were raised by one function, which is small enough to have one fault.
    place_key: str | None

    def as_of(self, moment: float) -> "ThreadFacts":
        """Without what was said or closed later."""
        was_closed_later = self.closed_at is not None and self.closed_at > moment
        return self._replace(
            is_open=self.is_open or was_closed_later,
            turns=self.turns and [time for time in self.turns if time is None or time <= moment],
            fixed_at=None if self.fixed_at is None or self.fixed_at > moment else self.fixed_at,
        )

    @property
    def is_open_issue(self) -> bool:
        return self.is_open and self.is_issue


def facts_of(thread: PastThread, report: Outline, entry: Entry) -> ThreadFacts:
    error = entry.problem.error
    signature = report.signature if error else None
    place = _own_place(signature.frames, repository_of(thread)) if signature else None
    return ThreadFacts(
        number=entry.number,
        is_issue=entry.kind == "issue",
        title=entry.title,
        url=entry.url,
        author=entry.author,
        opened_at=_seconds(entry.created_at),
        is_open=entry.closed_at is None if entry.is_open is None else entry.is_open,
        closed_at=_seconds(entry.closed_at),
        turns=_turns(entry),
        fixed_at=_fixed_at(entry),
        title_terms=" ".join(entry.problem.title_terms),
        bug_sign=report.bug_sign,
        error=_error_line(signature) if signature else None,
        place=place,
        error_key=_error_key(error, signature.message, place) if error and signature else None,
        place_key=_place_key(error, place) if error and place else None,
    )


def _turns(entry: Entry) -> list[float | None] | None:
    if entry.comments is None:
        return None
    turns: list[float | None] = []
    conversation = entry.conversation()
    for comment in conversation.comments:
        by_reporter = conversation.is_reporter(comment.author)
        # On an issue of their own, a maintainer is the reporter.
        is_reply = comment.by_maintainer and not by_reporter
        maintainer_spoke_last = len(turns) % 2 == 1
        if is_reply != maintainer_spoke_last and _speaks(comment, by_reporter=by_reporter):
            turns.append(_seconds(comment.created_at))
    return turns


def _speaks(comment: CommentDigest, *, by_reporter: bool) -> bool:
    if comment.is_plus_one:
        # From the reporter, "on 3.0, the same error" is an answer.
        return by_reporter and bool(comment.traits - {"me_too"})
    return not comment.ours


def _fixed_at(entry: Entry) -> float | None:
    if not entry.has_fix:
        return None
    moments = sorted(filter(None, (entry.closed_at, *(comment.created_at for comment in entry.comments or ()))))

    def has_fix(moment: datetime) -> bool:
        return pick_fix(entry.conversation(moment), entry.problem.error_names) is not None

    first = bisect_left(moments, True, key=has_fix)
    return moments[first].timestamp() if first < len(moments) else 0


def _error_key(error: ErrorKeys, message: str, place: str | None) -> str | None:
    if error.kind == "specific":
        return digest(*error.words)
    if error.kind == "wrapper":
        return None
    numbers = [match[0] for match in pattern(r"\d+").finditer(message)][:_MOST_NUMBERS]
    if len(error.words) >= _LONG_MESSAGE and len(numbers) >= _FEWEST_NUMBERS:
        return digest(*error.words, *numbers)
    return place and digest(*error.words, place)


def _place_key(error: ErrorKeys, place: str) -> str | None:
    if error.kind == "wrapper" or contains(_RUNS_EVERYTHING, place):
        return None
    return digest(place)


def _own_place(frames: tuple[Frame, ...], repository: str) -> str | None:
    own = [frame for frame in frames if frame.file and _is_own(frame.file, repository)]
    if not own or own[-1].function in ENTRY_POINTS:
        return None
    return mask(f"{(own[-1].file or '').rpartition('/')[2]}:{own[-1].function}")


def _is_own(path: str, repository: str) -> bool:
    """Whether a file is the repository's package, or in a clone of it. A library's is neither."""
    if contains(PLUMBING, path):
        return False
    package = pattern(_PACKAGE).search(path)
    return package is None or package[1].lower().startswith(("paddle", "pp", repository.rpartition("/")[2].lower()))


def _error_line(signature: Signature) -> str:
    return mask(": ".join(filter(None, (signature.exception, signature.message))))[:_LONGEST_ERROR]


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
