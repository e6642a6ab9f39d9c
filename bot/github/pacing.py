"""Keep one installation's requests within GitHub's limits, without holding a worker for long."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from bot.github.cache import LockedTTLCache
from bot.github.errors import RetryLater

# At most so many writes in so many seconds.
_INSTALLATION = ((1, 1.0), (80, 60.0), (500, 3600.0))
# What one person's edits and commands may take of that.
_PERSON = ((20, 60.0), (100, 3600.0))
_LONGEST_SLEEP = 3.0
# Writes in one turn: a comment, its labels and a reaction fit.
_TURN = 5
UNPACED_TURN = 50
# A comment and its labels.
_SECONDS_A_JOB = 2.0


class _WriteLog:
    """The times of recent writes."""

    def __init__(self, limits: Sequence[tuple[int, float]]) -> None:
        self._limits = limits
        self.times: deque[float] = deque(maxlen=max(count for count, _ in limits))

    def wait(self, now: float, writes: int = 1) -> float:
        """Seconds until `writes` more fit every limit that can hold them."""
        spare = ((max(count - writes + 1, 1), seconds) for count, seconds in self._limits)
        waits = [self.times[-count] + seconds - now for count, seconds in spare if len(self.times) >= count]
        return max([0.0, *waits])


class Pacer:
    """A job asks for a turn, then waits out the second before each write. Longer waits are raised as RetryLater."""

    def __init__(
        self,
        *,
        paced: bool,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._paced, self._clock, self._sleep = paced, clock, sleep
        self._lock = threading.Lock()
        self._ledger = _WriteLog(_INSTALLATION)
        self._people: LockedTTLCache[str, _WriteLog] = LockedTTLCache(1024, 3600)
        # Until when admitted jobs will be writing; and when the last job that was sent away comes back.
        self._booked_until = self._line_ends = self._limited_until = clock()
        self._strikes = 0

    def check_limit(self) -> None:
        """Before any request: GitHub may ban a client that keeps asking while it is limited."""
        with self._lock:
            wait = self._limited_until - self._clock()
            if wait > 0:
                raise self._send_away("GitHub's rate limit", wait)

    def limited(self, seconds: float | None) -> RetryLater:
        """Note a refusal. If GitHub named no time, it asks for a minute, and longer each time."""
        with self._lock:
            now = self._clock()
            if seconds is None:
                # Requests that were under way together are one strike.
                if now >= self._limited_until:
                    self._strikes = self._strikes + 1 if now < self._limited_until + 60 else 1
                seconds = min(60.0 * 2 ** (min(self._strikes, 7) - 1), 3600)
            self._limited_until = max(self._limited_until, now + seconds)
            return self._send_away("GitHub's rate limit", self._limited_until - now)

    def check_budget(self) -> None:
        """Before reading an issue: with the hour's writes spent, the reading would be wasted."""
        with self._lock:
            wait = self._ledger.wait(self._clock())
            if wait > _LONGEST_SLEEP:
                raise self._send_away("write pacing", wait)

    def admit(self, writes: int, person: str | None = None) -> int:
        """How many of its writes a job may make now. They count against `person`, if one brought them about."""
        if not self._paced:
            return min(writes, UNPACED_TURN)
        writes = min(writes, _TURN)
        with self._lock:
            now = self._clock()
            share = self._people.get(person) if person else None
            if share and (wait := share.wait(now, writes)):
                raise RetryLater("one person's share of the writes is spent", wait)
            wait = max(self._booked_until - now, self._ledger.wait(now, writes))
            if wait > _LONGEST_SLEEP:
                raise self._send_away("write pacing", wait)
            self._booked_until = now + wait + writes
            if person:
                self._people.put(person, share or _WriteLog(_PERSON)).times.extend([now] * writes)
        return writes

    def before_write(self) -> None:
        while self._paced:
            with self._lock:
                now = self._clock()
                wait = self._ledger.wait(now)
                if wait <= 0:
                    self._ledger.times.append(now)
                    return
                if wait > _LONGEST_SLEEP:
                    raise self._send_away("write pacing", wait)
            self._sleep(wait)

    def _send_away(self, reason: str, wait: float) -> RetryLater:
        """Each job gets its own place in line. If all came back at once, all but one would read their issue in vain."""
        now = self._clock()
        # Past an hour the line stops growing; whoever is then too early is sent away again.
        place = max(now + wait, min(self._line_ends, now + 3600))
        self._line_ends = place + (_SECONDS_A_JOB if self._paced else 0)
        return RetryLater(reason, place - now)
