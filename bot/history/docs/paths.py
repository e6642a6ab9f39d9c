"""Which files are docs, which are one page in two languages, and which a report cites."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote

from bot.patterns import contains, pattern, replace_all

# GitHub cuts a file's text here.
_LARGEST_PAGE = 512_000
_MOST_PAGES = 10_000
_MOST_BYTES = 50_000_000
_PAGE = r"(?i)\.(?:md|markdown|rst)$"
_NOT_FOR_USERS = (
    r"(?i)(?:^|/)(?:\.|(?:third[_-]?party|3rd[_-]?party|vendor|node_modules|site-packages)/"
    r"|(?:change[_-]?log|release[_-]?notes?|license|code_of_conduct)[^/]*$)"
)
_LANGUAGE_IN_PATH = r"[/_.-](?:zh[_-]cn|zh[_-]hans|en[_-]us|zh|cn|ch|en)\b"
_PAGE_ENDING = r"(?:/(?:readme|index))?(?:\.(?:md|markdown|rst|html))?/?$"
_ON_GITHUB = r"/(?:blob|tree)/(?:release/)?[\w.-]+/([\w./%+-]*\w)"
_NAMED_PAGE = r"[\w./%+-]+\.(?:md|rst|html)\b"


@dataclass(frozen=True)
class DocsPaths:
    """Files, folders or patterns with `*`. `include` names all that is read, in place of the default."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def __contains__(self, path: str) -> bool:
        if not contains(_PAGE, path) or _is_among(path, self.exclude):
            return False
        return _is_among(path, self.include) if self.include else not contains(_NOT_FOR_USERS, path)


def _is_among(path: str, patterns: Iterable[str]) -> bool:
    names = (name.removeprefix("./").strip("/") for name in patterns)
    return any(fnmatchcase(path, name) or fnmatchcase(path, f"{name}/*") for name in names)


def within_limits(sizes: Mapping[str, int]) -> tuple[list[str], list[str]]:
    """Of pages with their sizes in bytes, those to read, and a warning about any others. The deepest give way."""
    kept: list[str] = []
    total = 0
    for path in sorted(sizes, key=lambda path: (path.count("/"), path)):
        if sizes[path] <= min(_LARGEST_PAGE, _MOST_BYTES - total) and len(kept) < _MOST_PAGES:
            kept.append(path)
            total += sizes[path]
    left = sorted(sizes.keys() - kept)
    limits = f"{_LARGEST_PAGE // 1000} kB a page, and {_MOST_PAGES:,} pages or {_MOST_BYTES // 10**6} MB in all"
    return kept, [f"{len(left):,} left out, such as {left[0]}: the limits are {limits}"] if left else []


def page_key(path: str) -> str:
    """What a page shares with its translations. A README has its folder's."""
    return replace_all(_PAGE_ENDING, replace_all(_LANGUAGE_IN_PATH, "/" + path.lower().lstrip("./")))


class CitedPages:
    """The pages that a report names, in whichever language: on GitHub, on the docs' own site, or by their path."""

    def __init__(self, text: str) -> None:
        self._keys = {page_key(unquote(match[1])) for match in pattern(_ON_GITHUB).finditer(text)}
        named = (page_key(unquote(match[0])) for match in pattern(_NAMED_PAGE).finditer(replace_all(_ON_GITHUB, text)))
        # A site has the pages under another root.
        self._endings = set(map(_last_two, named))

    def __contains__(self, path: str) -> bool:
        key = page_key(path)
        return key in self._keys or _last_two(key) in self._endings


def _last_two(key: str) -> tuple[str, ...]:
    return tuple(key.split("/")[-2:])
