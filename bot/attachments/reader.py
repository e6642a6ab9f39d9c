"""Downloads and reads attachments in the background, and remembers recent readings."""

import asyncio
import logging
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from itertools import islice
from typing import NamedTuple, Self

from cachetools import TLRUCache

from bot.attachments.fetch import AttachmentError, Attachments, AttachmentTooLarge
from bot.attachments.logs.errors import InputError
from bot.attachments.ocr.pictures import PictureError
from bot.report.files import FileProblem

logger = logging.getLogger(__name__)

MAX_ATTACHMENTS = 3
# A slow download holds up no other, and only this many files are in memory.
_AT_ONCE = 4
# In the cache, a reading counts once more for each of these.
_CHARACTERS_A_UNIT = 1 << 14


class AttachmentText(NamedTuple):
    """What one attachment gave."""

    texts: tuple[str, ...] = ()
    problem: FileProblem | None = None
    # Of a picture: the lines in which a character may be misread.
    unsure_lines: tuple[str, ...] = ()


class PrivateAccess(NamedTuple):
    """How a private repository's attachments are opened."""

    repository_id: int
    token: str | None
    # Asks GitHub for signed addresses, by the plain ones. It costs requests, so it is called only for a download.
    sign: Callable[[], Mapping[str, str]] = dict


class _Key(NamedTuple):
    address: str
    # What one repository's access opened is not shown in another.
    private_to: int | None


class BackgroundReader:
    """Turns addresses of one kind of attachment into readings. Any thread may call it."""

    def __init__(
        self,
        attachments: Attachments,
        read: Callable[[bytes], AttachmentText],
        *,
        max_bytes: int,
        remembered: int = 512,
        retry_seconds: float = 300,
    ) -> None:
        self._attachments, self._read, self._max_bytes = attachments, read, max_bytes
        self._retry_seconds = retry_seconds
        self._lock = threading.Lock()
        self._readings: TLRUCache[_Key, AttachmentText] = TLRUCache(remembered, self._expiry, getsizeof=_size)
        self._under_way: dict[_Key, asyncio.Task[AttachmentText]] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread: threading.Thread | None = None
        self._closed = False

    def start(self, addresses: Iterable[str], access: PrivateAccess | None = None) -> Future[dict[str, AttachmentText]]:
        """The readings of the first three attachments, by address. Done if all are remembered; cancelled by close()."""
        keys = self._keys(addresses, access)
        known = {key.address: reading for key in keys if (reading := self._recall(key))}
        result: Future[dict[str, AttachmentText]] = Future()
        if len(known) == len(keys):
            result.set_result(known)
            return result
        is_new = any(key.address not in known and key not in self._under_way for key in keys)
        signed = access.sign() if access and is_new else {}
        token = access.token if access else None
        with self._lock:
            if self._closed:
                result.cancel()
                return result
            return asyncio.run_coroutine_threadsafe(self._read_all(keys, signed, token), self._running_loop())

    def close(self) -> None:
        """Cancel what is unfinished, and end the thread."""
        with self._lock:
            self._closed = True
            loop, self._loop = self._loop, None
        if loop and self._thread:
            asyncio.run_coroutine_threadsafe(_cancel_others(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _keys(self, addresses: Iterable[str], access: PrivateAccess | None) -> list[_Key]:
        allowed = filter(self._attachments.allows, dict.fromkeys(addresses))
        private_to = access.repository_id if access else None
        return [_Key(address, private_to) for address in islice(allowed, MAX_ATTACHMENTS)]

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        if not self._loop:
            self._loop = asyncio.new_event_loop()
            self._thread = threading.Thread(target=self._loop.run_forever, name="attachments", daemon=True)
            self._thread.start()
        return self._loop

    async def _read_all(
        self, keys: list[_Key], signed: Mapping[str, str], token: str | None
    ) -> dict[str, AttachmentText]:
        for key in keys:
            if key not in self._under_way:
                source = signed.get(key.address, key.address)
                self._under_way[key] = asyncio.create_task(self._read_once(key, source, token))
        # Shielded: other callers may be waiting for the same attachments.
        readings = await asyncio.gather(*(asyncio.shield(self._under_way[key]) for key in keys))
        return {key.address: reading for key, reading in zip(keys, readings, strict=True)}

    async def _read_once(self, key: _Key, source: str, token: str | None) -> AttachmentText:
        try:
            if known := self._recall(key):
                return known
            reading = await self._download_and_read(source, token)
            with self._lock:
                self._readings[key] = reading
            return reading
        finally:
            del self._under_way[key]

    async def _download_and_read(self, address: str, token: str | None) -> AttachmentText:
        name = address.partition("?")[0]  # The query may be a signature.
        try:
            async with self._slots:
                data = await self._attachments.download(address, token, max_bytes=self._max_bytes)
                reading = await asyncio.to_thread(self._read, data)
        except Exception as error:
            # Whatever went wrong, the issue must still get its answer.
            is_bug = not isinstance(error, AttachmentError | InputError | PictureError)
            logger.warning("Attachment %r was not read: %s", name, error, exc_info=is_bug)
            return AttachmentText(problem=_problem(error))
        logger.info("Attachment %r shows %s", name, "a log" if reading.texts else "no legible log")
        return reading

    def _recall(self, key: _Key) -> AttachmentText | None:
        with self._lock:
            return self._readings.get(key)

    def _expiry(self, _: _Key, reading: AttachmentText, now: float) -> float:
        return now + self._retry_seconds if reading.problem else math.inf


def _size(reading: AttachmentText) -> int:
    return 1 + sum(map(len, reading.texts)) // _CHARACTERS_A_UNIT


def _problem(error: Exception) -> FileProblem:
    match error:
        case AttachmentTooLarge():
            return "too_large"
        case AttachmentError():
            return "download"
        case InputError():
            return error.reason
    return "unreadable"


async def _cancel_others() -> None:
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
