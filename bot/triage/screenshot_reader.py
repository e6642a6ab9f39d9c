"""Reads an issue's attached pictures in the background, and remembers recent readings."""

import asyncio
import logging
import math
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from typing import NamedTuple, Self

from cachetools import TLRUCache

from bot.github.attachments import AttachmentError, Attachments
from bot.screenshots.ocr import Ocr
from bot.screenshots.pictures import MAX_BYTES, PictureError

logger = logging.getLogger(__name__)

MAX_PICTURES = 3
# A slow download holds up no other, and only this many pictures are in memory.
_AT_ONCE = 4


class _Picture(NamedTuple):
    address: str
    # What a token opened is not shown to a caller who has none.
    private: bool


class _Reading(NamedTuple):
    text: str
    # How long it is remembered.
    seconds: float


class ScreenshotReader:
    """Addresses to texts. Any thread may call it, and none is kept waiting."""

    def __init__(
        self,
        api_url: str,
        *,
        ocr: Ocr | None = None,
        download_seconds: float = 15,
        remembered: int = 512,
        retry_seconds: float = 300,
    ) -> None:
        self._attachments = Attachments(api_url, seconds=download_seconds)
        self._ocr = ocr or Ocr()
        self._retry_seconds = retry_seconds
        self._lock = threading.Lock()
        self._readings: TLRUCache[_Picture, _Reading] = TLRUCache(
            remembered, lambda _, reading, now: now + reading.seconds
        )
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread: threading.Thread | None = None
        self._closed = False
        # Only the loop's thread touches these two.
        self._under_way: dict[_Picture, asyncio.Task[str]] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)

    def start(self, addresses: Iterable[str], token: str | None = None) -> Future[tuple[str, ...]]:
        """The logs that the first three attachments show. Already done if all are remembered; cancelled by close()."""
        allowed = [address for address in dict.fromkeys(addresses) if self._attachments.allows(address)]
        pictures = [_Picture(address, bool(token)) for address in allowed[:MAX_PICTURES]]
        known = [self._recall(picture) for picture in pictures]
        reading: Future[tuple[str, ...]] = Future()
        with self._lock:
            if None not in known:
                reading.set_result(tuple(filter(None, known)))
            elif self._closed:
                reading.cancel()
            else:
                reading = asyncio.run_coroutine_threadsafe(self._read_all(pictures, token), self._running_loop())
        return reading

    def close(self) -> None:
        """Cancel what is unfinished, and end the thread and the OCR process."""
        with self._lock:
            self._closed = True
            loop, self._loop = self._loop, None
        if loop:
            # First, so that a reading cut short by the process's end is not taken for a picture with no text.
            asyncio.run_coroutine_threadsafe(_cancel_others(), loop).result()
        self._ocr.close()
        if loop and self._thread:
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        if not self._loop:
            self._loop = asyncio.new_event_loop()
            self._thread = threading.Thread(target=self._loop.run_forever, name="screenshots", daemon=True)
            self._thread.start()
        return self._loop

    async def _read_all(self, pictures: list[_Picture], token: str | None) -> tuple[str, ...]:
        for picture in pictures:
            if picture not in self._under_way:
                self._under_way[picture] = asyncio.create_task(self._text(picture, token))
        # Shielded: other callers may be waiting for the same pictures.
        texts = await asyncio.gather(*(asyncio.shield(self._under_way[picture]) for picture in pictures))
        return tuple(filter(None, texts))

    async def _text(self, picture: _Picture, token: str | None) -> str:
        try:
            text = self._recall(picture)
            return await self._read(picture, token) if text is None else text
        finally:
            del self._under_way[picture]

    async def _read(self, picture: _Picture, token: str | None) -> str:
        name = picture.address.partition("?")[0]  # The query may be a signature.
        try:
            async with self._slots:
                data = await self._attachments.download(picture.address, token, max_bytes=MAX_BYTES)
                text = await asyncio.to_thread(self._ocr.read, data)
        except Exception as error:
            # Whatever went wrong, the issue must still get its answer.
            is_bug = not isinstance(error, AttachmentError | PictureError)
            logger.warning("Screenshot %r was not read: %s", name, error, exc_info=is_bug)
            return self._remember(picture, "", self._retry_seconds)
        logger.info("Screenshot %r shows %s", name, "a log" if text else "no legible log")
        return self._remember(picture, text, math.inf)

    def _recall(self, picture: _Picture) -> str | None:
        with self._lock:
            reading = self._readings.get(picture)
        return reading.text if reading else None

    def _remember(self, picture: _Picture, text: str, seconds: float) -> str:
        with self._lock:
            self._readings[picture] = _Reading(text, seconds)
        return text


async def _cancel_others() -> None:
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
