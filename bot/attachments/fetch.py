"""Downloads a file that is attached to an issue, from GitHub's attachment hosts and no others."""

import asyncio
import html
from collections.abc import Iterable, Sequence
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from bot.patterns import pattern

MAX_REDIRECTS = 4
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
_SIGNED_PICTURE = pattern(r'<img [^<>]*?src="(https?://[^"?]+\?jwt=[^"]+)"')


class AttachmentError(Exception):
    """A download failed. The message holds no signed address."""


class AttachmentTooLarge(AttachmentError):
    """A download was stopped at its limit."""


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
        self._is_dot_com = api.host == "api.github.com"
        if self._is_dot_com:
            self._site = _origin(api.with_host("github.com"))
            self.stores: set[_Origin] = {("https", host, 443) for host in _DOT_COM_STORES}
        else:
            self._site = _origin(api)
            self.stores = {(api.scheme, f"media.{api.raw_host}", api.port)}

    def allows(self, address: str) -> bool:
        """Whether `address` is that of an attachment."""
        try:
            return self._allows(URL(address))
        except ValueError:
            return False

    async def download(self, address: str, token: str | None = None, *, max_bytes: int) -> bytes:
        """The file at `address`. Raises AttachmentError."""
        try:
            async with asyncio.timeout(self._seconds):
                # Without compression, the size that we count is the size that we hold.
                async with aiohttp.ClientSession(
                    auto_decompress=False, headers={"Accept-Encoding": "identity", "User-Agent": "paddle-triage"}
                ) as session:
                    return await self._follow(session, URL(address), token, max_bytes)
        except TimeoutError:
            raise AttachmentError(f"the download took more than {self._seconds:g} s") from None
        except (aiohttp.ClientError, ValueError) as error:
            # Only the class: the message may hold a signed address.
            raise AttachmentError(f"the download failed ({type(error).__name__})") from None

    async def _follow(self, session: aiohttp.ClientSession, url: URL, token: str | None, max_bytes: int) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            if not self._allows(url):
                raise AttachmentError(f"{url.with_query(None).with_user(None)} is not a GitHub attachment")
            if _origin(url) != self._site:
                token = None
            headers = {"Authorization": f"token {token}"} if token else {}
            # Not trust_env, which would also send what ~/.netrc holds.
            proxy = None if proxy_bypass(url.host or "") else getproxies().get(url.scheme)
            async with session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response:
                if response.status not in _REDIRECTS or "Location" not in response.headers:
                    return await _body(response, max_bytes)
                url = _redirected(url, response.headers["Location"])
        raise AttachmentError("the download was redirected too often")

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


async def _body(response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    if response.status != 200:
        raise AttachmentError(f"the download got status {response.status}")
    too_large = AttachmentTooLarge(f"the file is larger than {max_bytes // 2**20} MB")
    if (response.content_length or 0) > max_bytes:
        raise too_large
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > max_bytes:
            raise too_large
    return bytes(data)
