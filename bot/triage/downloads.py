"""The texts of what is attached to an issue."""

from collections.abc import Sequence
from concurrent.futures import CancelledError

from bot.github.cache import LockedTTLCache
from bot.github.errors import RetryLater
from bot.github.issues import IssueApi
from bot.screenshots.pictures import installed
from bot.triage.screenshot_reader import ScreenshotReader


class Screenshots:
    """In the server a job never waits for OCR: it comes back when the reading may be ready."""

    def __init__(self, api_url: str, *, wait: bool) -> None:
        self._reader = ScreenshotReader(api_url) if installed() else None
        self._wait = wait
        self._private: LockedTTLCache[int, bool] = LockedTTLCache(4096, 3600)
        self._delays: LockedTTLCache[str, float] = LockedTTLCache(2048, 300)

    def read(self, issue_api: IssueApi, addresses: Sequence[str]) -> tuple[str, ...]:
        if self._reader is None:
            return ()
        is_private = self._private.recall(issue_api.ref.repository.id, issue_api.is_private)
        reading = self._reader.start(addresses, issue_api.api.token() if is_private else None)
        if not self._wait and not reading.done():
            # Each return costs requests, so a long line is polled ever more slowly.
            delay = self._delays.put(issue_api.ref.key, min(2 * (self._delays.get(issue_api.ref.key) or 1), 60))
            raise RetryLater("reading screenshots", delay)
        self._delays.forget(issue_api.ref.key)
        try:
            return reading.result()
        except CancelledError:
            raise RetryLater("stopped while reading screenshots", 5) from None

    def close(self) -> None:
        if self._reader:
            self._reader.close()
