"""Find the addresses in a text, and tell Paddle's own places from those where anyone can publish."""

import html
import unicodedata
from functools import cache
from urllib.parse import unquote

from bot.base import Frozen
from bot.patterns import any_of, contains, encodable, pattern, replace_all
from bot.report.data import load_table

_INVISIBLE = r"\p{Cf}|<!--\s*-->|</?(?:b|i|em|strong|span)>|\b\*\*|\*\*\b"
_DISGUISED_DOT = r"(?i) ?[\[({](?:\.|dot|点)[\])}] ?| dot |\b \. \b|\b[。点]\b"
# GitHub shows these in place, and nothing is downloaded.
_PICTURE = (
    r"""(?:(?:^|[^\\])!\[[^\]\n]*\]\(|<img [^<>]*src=["']?)https://(?:(?:private-)?user-images\.githubusercontent\.com/[\w/.?=-]+"""
    r"|github\.com/(?:user-attachments|[\w.-]+/[\w.-]+)/assets/[\w/-]+)"
)
_REST = r"""[^\s<>"'`()\[\]\p{Han},;。、]"""
_LINK_TARGET = r"""\]\(\s*<?|\bhref *= *["']?|\bsrc *= *["']|(?m:^ *\[[^\]\n]+\]:\s*<?/)"""
_COMMON_TOP_LEVEL = (
    "com|net|org|cn|io|co|me|ru|xyz|top|site|online|vip|club|app|link|ly|gg|im|tk|info|biz|invalid|example|test"
)
_ADDRESS = any_of(
    [
        rf"[a-z]+://{_REST}*",
        rf"[ =]//[\w-]+\.[a-z]{_REST}+",
        rf"(?:{_LINK_TARGET}){_REST}+",
        # A name with no scheme, unless it is a folder in a path.
        rf"(?:^|[^\w./\\-]|\.\.)(?:[\w\p{{Han}}-]+\.)+(?:(?:{_COMMON_TOP_LEVEL})_*\b|[a-z]{{2,}}(?::\d+)?/){_REST}*",
        rf"\bwww\.{_REST}+",
        rf"(?:^|[^\w./\\-])\d{{1,3}}(?:\.\d{{1,3}}){{3}}[:/]{_REST}+",
    ]
)
_BEFORE_HOST = rf"^(?:{_LINK_TARGET}|[^\w]*)?(?:https?://)?"
# Python's names that read like a site.
_MODULE = r"(?:paddle|paddle\.fluid|fluid|scipy|skimage|self)\.(?:io|net)(?:\.\w{5,})?"
_REPOSITORY = r"(?:github|gitee)\.com/([\w-]+)/([\w.-]+?)(?:\.git)?([/#].*)?"
# Anyone can open a thread or upload a file and, through a fork, have a commit shown under a repository's address.
_MAINTAINERS_PAGES = r"/(?:releases|tags|blob|tree)\b.*|/?(?:#.*)?"
_FROM_A_FORK = r"^/(?:blob|tree)/(?:[0-9a-f]{4,}\b|refs/|pull/|[^/]*:)"
_LEAVES_ITS_PLACE = r"\.\.|\\|//"


class Sources(Frozen):
    """`sources.toml`."""

    places: tuple[str, ...]
    owners: frozenset[str]
    packages: str
    words: str


@cache
def trusted_sources() -> Sources:
    return load_table(Sources, "reading/sources.toml")


def as_read(text: str) -> str:
    """The text as its reader takes it, whatever was done to get it past a filter. It is in lower case."""
    text = unicodedata.normalize("NFKC", html.unescape(text))
    text = replace_all(_INVISIBLE, replace_all(_PICTURE, encodable(text), " "))
    return replace_all(_DISGUISED_DOT, text, ".").lower()


def addresses_in(text: str) -> list[str]:
    """Each address without its scheme, whether or not GitHub would make a link of it."""
    if not contains(_ADDRESS, text):
        return []
    found = (unquote(replace_all(_BEFORE_HOST, match[0])).rstrip(".!?:*") for match in pattern(_ADDRESS).finditer(text))
    return [address for address in found if not pattern(_MODULE).fullmatch(address)]


def without_addresses(text: str) -> str:
    return replace_all(_ADDRESS, text, " ")


def is_trusted(address: str, repository: str) -> bool:
    """Whether only Paddle's maintainers, the repository's or a package index decide what is at this address."""
    if contains(_LEAVES_ITS_PLACE, address):
        return False
    match = pattern(_REPOSITORY).fullmatch(address)
    if match is None:
        return pattern(any_of(trusted_sources().places)).fullmatch(address) is not None
    if match[1] not in trusted_sources().owners and f"{match[1]}/{match[2]}" != repository.lower():
        return False
    page = match[3] or ""
    return pattern(_MAINTAINERS_PAGES).fullmatch(page) is not None and not contains(_FROM_A_FORK, page)
