"""Downloads and reads attachments in the background, and remembers recent readings."""

import logging
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple, Self

from cachetools import TLRUCache

from bot.attachments.errors import InputError
from bot.attachments.fetch import Attachments
from bot.attachments.logs.blame import BLAMELESS, Blame
from bot.report.model import FileProblem

logger = logging.getLogger(__name__)

MAX_ATTACHMENTS = 3
# Any number of files may be on their way, so a large one waits in a nameless temporary file, and few are read at once.
_BYTES_IN_MEMORY = 1 << 20
_READ_AT_ONCE = 4
# In the cache, a reading counts once more for each of these.
_CHARACTERS_A_UNIT = 1 << 14


class AttachmentText(NamedTuple):
    """What one attachment gave."""

    texts: tuple[str, ...] = ()
    problem: FileProblem | None = None
    # Of a picture: the lines in which a character may be misread.
    unsure_lines: tuple[str, ...] = ()
    # Of a log: how it compares with the other logs.
    blame: Blame = BLAMELESS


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
        read: Callable[[IO[bytes]], AttachmentText],
        *,
        max_bytes: int,
        remembered: int = 512,
        retry_seconds: float = 300,
    ) -> None:
        self._attachments, self._read, self._max_bytes = attachments, read, max_bytes
        self._retry_seconds = retry_seconds
        self._lock = threading.Lock()
        self._readings: TLRUCache[_Key, AttachmentText] = TLRUCache(remembered, self._expiry, getsizeof=_size)
        self._under_way: dict[_Key, Future[AttachmentText]] = {}
        self._slots = threading.Semaphore(_READ_AT_ONCE)
        self._closed = False

    def start(self, addresses: Iterable[str], access: PrivateAccess | None = None) -> dict[str, Future[AttachmentText]]:
        """Each attachment's reading, by address. One that is remembered is done; any after the third is skipped."""
        allowed = list(filter(self._attachments.allows, dict.fromkeys(addresses)))
        keys = [_Key(address, access.repository_id if access else None) for address in allowed[:MAX_ATTACHMENTS]]
        with self._lock:
            is_new = any(key not in self._readings and key not in self._under_way for key in keys)
        signed = access.sign() if access and is_new else {}
        token = access.token if access else None
        with self._lock:
            readings = {key.address: self._reading(key, signed.get(key.address, key.address), token) for key in keys}
        return readings | {address: _done(AttachmentText(problem="skipped")) for address in allowed[MAX_ATTACHMENTS:]}

    def close(self) -> None:
        """Cancel what is unfinished. A stalled thread ends at its deadline, or with the process."""
        with self._lock:
            self._closed = True
            for reading in self._under_way.values():
                reading.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reading(self, key: _Key, source: str, token: str | None) -> Future[AttachmentText]:
        """The reading that is remembered or under way, or else a new one. The caller holds the lock."""
        if known := self._readings.get(key):
            return _done(known)
        if key in self._under_way:
            return self._under_way[key]
        reading: Future[AttachmentText] = Future()
        if self._closed:
            reading.cancel()
            return reading
        # A thread each: stalled downloads would fill a pool of any size. The deadline bounds how many there are.
        threading.Thread(target=self._finish, args=(key, source, token), name="attachment", daemon=True).start()
        self._under_way[key] = reading
        return reading

    def _finish(self, key: _Key, source: str, token: str | None) -> None:
        text = self._download_and_read(source, token)
        with self._lock:
            reading = self._under_way.pop(key)
            if not reading.cancelled():
                reading.set_result(text)
                self._readings[key] = text

    def _download_and_read(self, address: str, token: str | None) -> AttachmentText:
        name = address.partition("?")[0]  # The query may be a signature.
        try:
            with SpooledTemporaryFile(_BYTES_IN_MEMORY) as file:
                self._attachments.download(address, file, token, max_bytes=self._max_bytes)
                file.seek(0)
                with self._slots:
                    reading = self._read(file)
        except InputError as error:
            logger.warning("Attachment %r was not read: %s", name, error)
            return AttachmentText(problem=error.reason)
        except Exception as error:
            # Whatever went wrong, the issue must still get its answer.
            logger.warning("Attachment %r was not read: %s", name, error, exc_info=True)
            return AttachmentText(problem="unreadable")
        logger.info("Attachment %r shows %s", name, "a log" if reading.texts else "no legible log")
        return reading

    def _expiry(self, _: _Key, reading: AttachmentText, now: float) -> float:
        has_failed = reading.problem and not reading.texts
        return now + self._retry_seconds if has_failed else math.inf


def _done(text: AttachmentText) -> Future[AttachmentText]:
    reading: Future[AttachmentText] = Future()
    reading.set_result(text)
    return reading


def _size(reading: AttachmentText) -> int:
    return 1 + sum(map(len, reading.texts)) // _CHARACTERS_A_UNIT
