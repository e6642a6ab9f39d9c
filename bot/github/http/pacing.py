"""Keeps one installation's requests within GitHub's limits, without holding a worker for long."""

import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from bot.github.cache import LockedTTLCache
from bot.github.errors import RetryLater

# At most so many writes in so many seconds.
_INSTALLATION = ((1, 1.0), (80, 60.0), (500, 3600.0))
# What one person's edits and commands may take of that.
_PERSON = ((20, 60.0), (100, 3600.0))
_LONGEST_SLEEP = 3.0
# Writes in one batch: a comment, its labels and a reaction fit.
_BATCH = 5
_UNPACED_BATCH = 50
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
    """One installation's rate limits and write budget.

    A job is admitted with a batch of writes, then waits out the second before each. Longer waits raise RetryLater.
    """

    def __init__(
        self,
        *,
        paced: bool,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._paced, self._clock, self._sleep = paced, clock, sleep
        self.batch_size = _BATCH if paced else _UNPACED_BATCH
        self._lock = threading.Lock()
        self._writes = _WriteLog(_INSTALLATION)
        self._people: LockedTTLCache[str, _WriteLog] = LockedTTLCache(1024, 3600)
        # Until when the admitted jobs will be writing.
        self._booked_until = clock()
        # When the last deferred job comes back.
        self._line_ends = clock()
        # By resource. A limit under None holds for them all.
        self._limited_until: defaultdict[str | None, float] = defaultdict(lambda: -math.inf)
        self._strikes = 0

    def check_limit(self, resource: str) -> None:
        """Raise RetryLater while a rate limit lasts. GitHub may ban a client that keeps asking."""
        with self._lock:
            now = self._clock()
            for scope in (None, resource):
                if self._limited_until[scope] > now:
                    raise self._rate_limit(scope, now)

    def limited(self, seconds: float | None, resource: str | None = None) -> RetryLater:
        """Note a rate limit on one resource, or on all."""
        with self._lock:
            now = self._clock()
            if seconds is None:
                seconds = self._back_off(now - self._limited_until[resource])
            self._limited_until[resource] = max(self._limited_until[resource], now + seconds)
            return self._rate_limit(resource, now)

    def check_budget(self) -> None:
        """Raise RetryLater if the hour's writes are spent, so that no issue is read in vain."""
        with self._lock:
            wait = self._writes.wait(self._clock())
            if wait > _LONGEST_SLEEP:
                raise self._defer("write pacing", wait)

    def admit(self, writes: int, person: str | None = None) -> int:
        """How many of its writes a job may make now. They count against `person`, if one brought them about."""
        writes = min(writes, self.batch_size)
        if not self._paced:
            return writes
        with self._lock:
            now = self._clock()
            share = self._people.get(person) if person else None
            if share and (wait := share.wait(now, writes)):
                raise RetryLater("one person's share of the writes is spent", wait)
            wait = max(self._booked_until - now, self._writes.wait(now, writes))
            if wait > _LONGEST_SLEEP:
                raise self._defer("write pacing", wait)
            self._booked_until = now + wait + writes
            if person:
                self._people.put(person, share or _WriteLog(_PERSON)).times.extend([now] * writes)
        return writes

    def before_write(self) -> None:
        """Sleep until the next write is due, and count it."""
        while self._paced:
            with self._lock:
                now = self._clock()
                wait = self._writes.wait(now)
                if wait <= 0:
                    self._writes.times.append(now)
                    return
                if wait > _LONGEST_SLEEP:
                    raise self._defer("write pacing", wait)
            self._sleep(wait)

    def _back_off(self, since_last_limit: float) -> float:
        """The wait when GitHub names no time: a minute, doubled for each limit that closely follows another."""
        if since_last_limit >= 60:
            self._strikes = 1
        elif since_last_limit >= 0:  # Requests that were under way together are one strike.
            self._strikes += 1
        return min(60.0 * 2.0 ** (min(self._strikes, 7) - 1), 3600)

    def _rate_limit(self, resource: str | None, now: float) -> RetryLater:
        wait = self._limited_until[resource] - now
        if resource in (None, "core"):
            return self._defer("GitHub's rate limit", wait)
        # Not in the line, where it would put the REST jobs behind its own reset.
        return RetryLater(f"GitHub's {resource} rate limit", wait)

    def _defer(self, reason: str, wait: float) -> RetryLater:
        """Give a job its own place in line. If all came back at once, all but one would read their issue in vain."""
        now = self._clock()
        # Past an hour the line stops growing; whoever is then too early is deferred again.
        due = max(now + wait, min(self._line_ends, now + 3600))
        self._line_ends = due
        if self._paced:
            self._line_ends += _SECONDS_A_JOB
        return RetryLater(reason, due - now)
