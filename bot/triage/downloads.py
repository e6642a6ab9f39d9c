"""The texts of what is attached to an issue: log files and screenshots."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import IO

from bot.attachments.fetch import Attachments, file_addresses, signed_addresses
from bot.attachments.logs import reader as logfiles
from bot.attachments.logs.names import may_hold_log
from bot.attachments.ocr import pictures
from bot.attachments.ocr.ocr import Ocr
from bot.attachments.reader import AttachmentText, BackgroundReader, PrivateAccess
from bot.github.cache import LockedTTLCache
from bot.github.errors import RetryLater
from bot.github.issues import IssueApi

_FILE_SECONDS = 30


class Downloads:
    """Reads attachments. Unless it may `wait`, it raises RetryLater until they are read, so that no job is held up."""

    def __init__(self, api_url: str, *, wait: bool) -> None:
        self._wait = wait
        self._ocr = Ocr()
        # Apart, so that no log waits in line behind pictures.
        self._files = BackgroundReader(
            Attachments(api_url, seconds=_FILE_SECONDS), _read_file, max_bytes=logfiles.MAX_BYTES
        )
        self._pictures = BackgroundReader(Attachments(api_url), self._read_picture, max_bytes=pictures.MAX_BYTES)
        self._private: LockedTTLCache[int, bool] = LockedTTLCache(4096, 3600)
        self._delays: LockedTTLCache[tuple[str, str], float] = LockedTTLCache(2048, 300)

    def files(self, issue_api: IssueApi, texts: Sequence[str]) -> dict[str, AttachmentText]:
        """The files that the reporter's `texts` link to, by address, the newest first. Only the root log has text."""
        addresses = [address for text in texts for address in file_addresses(text) if may_hold_log(address)]
        if not addresses:
            return {}
        files = self._read(self._files, "attached files", issue_api, addresses[::-1])
        root = max((file for file in files.values() if file.texts), key=lambda file: file.blame, default=None)
        return {address: file if file is root else file._replace(texts=()) for address, file in files.items()}

    def screenshots(self, issue_api: IssueApi, addresses: Sequence[str]) -> list[AttachmentText]:
        """The logs that pictures show. There are none without the `ocr` extra."""
        if not pictures.installed():
            return []
        return list(self._read(self._pictures, "screenshots", issue_api, addresses).values())

    def close(self) -> None:
        self._files.close()
        # First, so that a reading cut short by the process's end is not taken for a picture with no text.
        self._pictures.close()
        self._ocr.close()

    def _read(
        self, reader: BackgroundReader, what: str, issue_api: IssueApi, addresses: Sequence[str]
    ) -> dict[str, AttachmentText]:
        readings = reader.start(addresses, self._access(issue_api, addresses))
        key = issue_api.ref.key, what
        if not self._wait and not all(reading.done() for reading in readings.values()):
            # Each return costs requests, so a long line is polled ever more slowly.
            delay = self._delays.put(key, min(2 * (self._delays.get(key) or 1), 60))
            raise RetryLater(f"reading {what}", delay)
        self._delays.forget(key)
        try:
            return {address: reading.result() for address, reading in readings.items()}
        except CancelledError:
            raise RetryLater(f"stopped while reading {what}", 5) from None

    def _access(self, issue_api: IssueApi, addresses: Sequence[str]) -> PrivateAccess | None:
        """None for a public repository, whose attachments need no credentials."""
        repository_id = issue_api.ref.repository.id
        if not self._private.get_or_load(repository_id, issue_api.is_private):
            return None
        token = issue_api.api.token()
        return PrivateAccess(repository_id, token, lambda: signed_addresses(addresses, issue_api.rendered_bodies()))

    def _read_picture(self, file: IO[bytes]) -> AttachmentText:
        text, unsure_lines = self._ocr.read(file.read())
        return AttachmentText((text,) if text else (), unsure_lines=unsure_lines)


def _read_file(file: IO[bytes]) -> AttachmentText:
    log = logfiles.read_log(file)
    return AttachmentText((log.text,), "in_part" if log.truncated else None, blame=log.blame)
