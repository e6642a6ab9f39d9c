"""Opens the logs in a zip, gzip or tar.gz file, within limits. Nothing is written to disk."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from bot.attachments.errors import InputError
from bot.attachments.logs.names import is_packed_log_name
from bot.patterns import encodable

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_MEMBERS = 5000

_ZIP, _EMPTY_ZIP, _ZIP_ENTRY, _GZIP = b"PK\x03\x04", b"PK\x05\x06", b"PK\x01\x02", b"\x1f\x8b\x08"
_ENCRYPTED = 0x1


def is_archive(start: bytes) -> bool:
    return start.startswith((_ZIP, _EMPTY_ZIP, _GZIP))


def open_logs(data: bytes) -> Iterator[IO[bytes]]:
    """A stream for each member that is named as a log. Read one before taking the next, under `unpacking()`."""
    return _gzip_logs(data) if data.startswith(_GZIP) else _zip_logs(data)


@contextmanager
def unpacking() -> Iterator[None]:
    """Raise InputError for whatever the standard library raises on a damaged archive."""
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        raise InputError("the archive is damaged or cut short") from None


def _zip_logs(data: bytes) -> Iterator[IO[bytes]]:
    # Before opening it, which builds an object for each.
    _check_count(data.count(_ZIP_ENTRY))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = 0
        for member in archive.infolist():
            if not is_packed_log_name(member.filename):
                continue
            if member.flag_bits & _ENCRYPTED:
                raise InputError("the archive needs a password")
            # zipfile stops at the declared size, but only these two methods get there a piece at a time.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("the archive is packed by another method than Deflate")
            unpacked += member.file_size
            _check_size(unpacked)
            with archive.open(member) as stream:
                yield stream


def _gzip_logs(data: bytes) -> Iterator[IO[bytes]]:
    stream = io.BufferedReader(_LimitedGzip(data))
    if stream.peek(tarfile.BLOCKSIZE)[257:262] != b"ustar":
        yield stream
        return
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for count, member in enumerate(archive, 1):
            _check_count(count)
            # A sparse member's holes would not be counted.
            is_plain_file = member.isfile() and not member.issparse()
            if is_plain_file and is_packed_log_name(encodable(member.name)) and (log := archive.extractfile(member)):
                yield log


class _LimitedGzip(io.RawIOBase):
    """A gzip file's content, counted as it is read, since the file does not declare a size that can be trusted."""

    def __init__(self, data: bytes) -> None:
        self._file = gzip.GzipFile(fileobj=io.BytesIO(data))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        _check_size(self._file.tell())
        return count


def _check_count(members: int) -> None:
    if members > MAX_MEMBERS:
        raise InputError(f"the archive has more than {MAX_MEMBERS:,} files", "too_large")


def _check_size(unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError(f"unpacked, it is larger than {MAX_UNPACKED_BYTES // 2**20} MB", "too_large")
