"""Waits out GitHub's faults and limits, for the commands that have no queue to come back through."""

import time
from collections.abc import Callable
from typing import TypeVar

from bot.github.errors import GitHubError, Permanent, RetryLater, Unauthorized, UnconfirmedWrite

_PAUSES = (1, 2, 4, 8, 16)
# A write that got no reply may yet land, and the next attempt must see it.
_LATE_WRITE_SECONDS = 10
# A 401 is now and then a slip of GitHub's, but mostly a bad token, which no waiting cures.
_LONGEST_PAUSE_AFTER_401 = 2

Value = TypeVar("Value")


class Retrying:
    """A stock of time and of attempts. `tell` hears of each wait."""

    def __init__(self, seconds: float, tell: Callable[[str], None]) -> None:
        self._seconds = seconds
        self.tell = tell
        self.renew()

    def renew(self) -> None:
        """Start afresh, after progress."""
        self._deadline = time.monotonic() + self._seconds
        self._pauses = iter(_PAUSES)

    def run(self, attempt: Callable[[], Value]) -> Value:
        """The result of the first attempt that works. The last error is raised once either has run out."""
        while True:
            try:
                return attempt()
            except Permanent:
                raise
            except GitHubError as error:
                pause = self._pause_after(error)
                if pause is None or time.monotonic() + pause > self._deadline:
                    raise
                self.tell(f"waiting {pause:.0f} s: {error}")
                time.sleep(pause)

    def _pause_after(self, error: GitHubError) -> float | None:
        if isinstance(error, RetryLater):
            return error.seconds
        pause = next(self._pauses, None)
        if pause is None or (isinstance(error, Unauthorized) and pause > _LONGEST_PAUSE_AFTER_401):
            return None
        if isinstance(error, UnconfirmedWrite):
            return max(pause, _LATE_WRITE_SECONDS)
        return pause
