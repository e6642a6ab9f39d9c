"""Downloads a file that is attached to an issue, from GitHub's attachment hosts and no others."""

import html
import time
import urllib.request
from collections.abc import Iterable, Sequence
from http.client import HTTPException, HTTPResponse
from typing import IO

from yarl import URL

from bot.attachments.errors import InputError
from bot.patterns import pattern

MAX_REDIRECTS = 4
_CHUNK_BYTES = 1 << 16
_REDIRECTS = (301, 302, 303, 307, 308)

_Origin = tuple[str, str | None, int | None]
_DOT_COM_STORES = (
    "user-images.githubusercontent.com",
    "private-user-images.githubusercontent.com",
    # By its full name: anyone can make an S3 bucket whose name is like this one.
    "github-production-user-asset-6210df.s3.amazonaws.com",
)
# GitHub's own host serves much else, which a reporter must not be able to make us fetch with our token.
_ATTACHMENT_PATH = pattern(
    r"/(?:user-attachments/assets|[\w.-]+/[\w.-]+/assets/\d+|storage/user/\d+/files)/[\w.-]+"
    r"|/(?:user-attachments|[\w.-]+/[\w.-]+)/files/\d+/(?:[\w.+~-]|%20|%[89A-Fa-f][0-9A-Fa-f])+"
)
# Files other than pictures share their host with release assets, which anyone can publish.
_FILE_STORE = ("https", "objects.githubusercontent.com", 443)
_FILE_STORE_PATH = pattern(r"/github-production-repository-file-5c1aeb/\d+/\d+")

_FILE_ADDRESS = pattern(r"https?://[\w.:/-]+/files/\d+/[\w.%+~-]*\w")
_PICTURE_ID = pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SIGNED_PICTURE = pattern(r'<img [^<>]*?src="(https?://[^"?]+\?[^"]+)"')


def file_addresses(text: str) -> list[str]:
    """The addresses in `text` that look like attached files. `Attachments.allows` judges their hosts."""
    return [match[0] for match in _FILE_ADDRESS.finditer(text)]


def signed_addresses(addresses: Sequence[str], rendered_bodies: Iterable[str]) -> dict[str, str]:
    """For each picture, the signed address that GitHub gives it in HTML. A private repository's need one."""
    wanted = {_picture_id(address): address for address in addresses if _picture_id(address)}
    if not wanted:
        return {}
    signed = {}
    for body in rendered_bodies:
        for match in _SIGNED_PICTURE.finditer(body):
            if address := wanted.get(_picture_id(match[1])):
                signed[address] = html.unescape(match[1])
        if len(signed) == len(wanted):
            break
    return signed


def _picture_id(address: str) -> str | None:
    found = _PICTURE_ID.search(address.partition("?")[0].rpartition("/")[2])
    return found[0] if found else None


class Attachments:
    """The attachments of the GitHub whose API is at `api_url`."""

    def __init__(self, api_url: str, *, seconds: float = 15) -> None:
        api = URL(api_url).origin()
        self._seconds = seconds
        host = api.raw_host or ""
        self._is_dot_com = host == "api.github.com"
        if self._is_dot_com:
            self._site = _origin(api.with_host("github.com"))
            self.stores: set[_Origin] = {("https", store, 443) for store in _DOT_COM_STORES}
        elif host.startswith("api.") and host.endswith(".ghe.com"):
            site = api.with_host(host.removeprefix("api."))
            self._site = _origin(site)
            self.stores = {("https", f"objects-origin.{site.raw_host}", 443)}
        else:
            self._site = _origin(api)
            self.stores = {(api.scheme, f"media.{host}", api.port)}

    def allows(self, address: str) -> bool:
        """Whether `address` is that of an attachment."""
        try:
            return self._allows(URL(address))
        except ValueError:
            return False

    def download(self, address: str, file: IO[bytes], token: str | None = None, *, max_bytes: int) -> None:
        """Write the file at `address` to `file`. Raises InputError, whose message holds no signed address."""
        deadline = time.monotonic() + self._seconds
        try:
            with self._follow(URL(address), token, deadline) as response:
                _copy_body(response, file, max_bytes, deadline)
        except (OSError, HTTPException, ValueError) as error:
            if time.monotonic() >= deadline:
                raise InputError(f"the download took more than {self._seconds:g} s", "download") from None
            # Only the class: the message may hold a signed address.
            cause = error.__context__ or error
            raise InputError(f"the download failed ({type(cause).__name__})", "download") from None

    def _follow(self, url: URL, token: str | None, deadline: float) -> HTTPResponse:
        for _ in range(MAX_REDIRECTS + 1):
            if not self._allows(url):
                raise InputError(f"{url.with_query(None).with_user(None)} is not a GitHub attachment", "download")
            if _origin(url) != self._site:
                token = None
            response = _get(url, token, deadline)
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            response.close()
            url = _redirected(url, response.headers["Location"])
        raise InputError("the download was redirected too often", "download")

    def _allows(self, url: URL) -> bool:
        if url.user is not None or url.password is not None:
            return False
        if _origin(url) == self._site:
            return bool(_ATTACHMENT_PATH.fullmatch(url.raw_path))
        if self._is_dot_com and _origin(url) == _FILE_STORE:
            return bool(_FILE_STORE_PATH.fullmatch(url.raw_path))
        return _origin(url) in self.stores


def _origin(url: URL) -> _Origin:
    return url.scheme, url.raw_host, url.port


def _redirected(url: URL, location: str) -> URL:
    target = url.join(URL(location)).with_query(None).with_fragment(None)
    # A signature covers the query as it was written, so that must not be quoted anew.
    query = URL(location, encoded=True).raw_query_string
    return URL(f"{target}?{query}", encoded=True)


def _get(url: URL, token: str | None, deadline: float) -> HTTPResponse:
    # With these handlers alone, nothing follows a redirect, reads ~/.netrc or unpacks what we count.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler, urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", "paddle-triage")]
    if token:
        opener.addheaders.append(("Authorization", f"token {token}"))
    response: HTTPResponse = opener.open(str(url), timeout=_time_left(deadline))
    return response


def _copy_body(response: HTTPResponse, file: IO[bytes], max_bytes: int, deadline: float) -> None:
    if response.status != 200:
        raise InputError(f"the download got status {response.status}", "download")
    # `length` is what the server has announced and not yet sent.
    while file.tell() + (response.length or 0) <= max_bytes:
        _time_left(deadline)
        if chunk := response.read1(_CHUNK_BYTES):
            file.write(chunk)
        elif response.length:
            raise InputError("the download failed (cut short)", "download")
        else:
            return
    raise InputError(f"the file is larger than {max_bytes // 2**20} MB", "too_large")


def _time_left(deadline: float) -> float:
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise TimeoutError
    return seconds
