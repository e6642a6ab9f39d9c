"""Reduce an error to the parts that stay the same when someone else meets it."""

from functools import cache
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import Literal

from bot.base import Frozen
from bot.diagnosis.escaping import mask
from bot.history.terms import terms_of
from bot.patterns import any_of, contains, pattern
from bot.report.errors.normalize import VARIABLES, normalize
from bot.report.model import Frame, Signature
from bot.report.words import load_words

_MOST_WORDS = 40
# A file whose name is a number, or is missing.
_NAMELESS_FILE = r"[\\/]\d*\.\w+\W*$"
# What differs between two machines, runs or releases, in the order in which it is blanked.
_BLANKS = dict.fromkeys(
    ("hint", "aside", "source_line", "directory", "own_file", "address", "errno", "variable", "abi_tag"), " "
)
# A number is part of a name, as in `libssl.so.1.1`, only if it follows a letter.
_WORD = r"[a-z_][a-z0-9_]*(?:[.+-][a-z0-9_]+)*|\p{Han}+|(?:error|code)\W{1,2}\d+"
_QUOTED = r"""['"`‘]([^\s'"`’]{2,80})['"`’]"""
# Frames of these say how a call was made, and not what went wrong.
PLUMBING = any_of(
    [
        r"(?:site|dist)-packages[\\/](?:paddle|numpy|decorator|six)\b",
        r"[\\/][Ll]ib[\\/]\w+\.py$",
        r"/lib(?:64)?/python[\d.]+/(?:\w+/)*\w+\.py$",
        r"\\[Ll]ib\\(?:asyncio|concurrent|http|importlib|json|logging|multiprocessing|urllib)\\",
        r"^<",
    ]
)
# Every script has these.
ENTRY_POINTS = frozenset({"", "<module>", "main", "run", "train"})
_LEAST_SHAPES = 2

# `generic`: many unrelated faults print it. `wrapper`: it only says that something else failed.
Kind = Literal["specific", "generic", "wrapper"]


class ErrorKeys(Frozen):
    """An error as it is compared, from its most exact form to its loosest."""

    # A digest of a message that states tensors' shapes, which seldom agree by chance.
    exact: str | None = None
    # The innermost function outside Paddle and Python, as `file:function`.
    place: str | None = None
    # The message without what differs between machines and runs.
    words: tuple[str, ...]
    fingerprint: str
    # Of `words`, the symbols, keys, operators and files.
    names: frozenset[str] = frozenset()
    terms: tuple[str, ...]
    exception: str | None = None
    kind: Kind

    def lookup_keys(self) -> list[str]:
        """What the index finds this error by."""
        message = digest(" ".join(self.words) or self.exception or "")
        in_place = self.place and f"{message} {self.place}"
        return [key for key in (self.exact, in_place, message, self.fingerprint) if key]


def error_keys(signature: Signature) -> ErrorKeys:
    message = normalize(mask(signature.message), _BLANKS).lower()
    words = tuple(match[0] for match in pattern(_WORD).finditer(message))[:_MOST_WORDS]
    quoted = {match[1] for match in pattern(_QUOTED).finditer(message)}
    return ErrorKeys(
        exact=_exact(signature.message),
        place=_place(signature.frames),
        words=words,
        fingerprint=signature.fingerprint,
        names=frozenset(word for word in words if word in quoted or not word.isalpha()),
        terms=tuple(dict.fromkeys(terms_of(message))),
        exception=signature.exception,
        kind=_kind(signature, words),
    )


def same_message(one: ErrorKeys, other: ErrorKeys) -> bool:
    """Equal, or one is a clipped copy of the other, or a release reworded it around the same names."""
    if one.words == other.words:
        return bool(one.words) or one.exception == other.exception
    shorter, longer = sorted((one, other), key=lambda error: len(error.words))
    can_stand_alone = bool(shorter.names) or len(shorter.words) > 5 or shorter.kind != "specific"
    if shorter.words and can_stand_alone and _spaced(shorter) in _spaced(longer):
        return True
    words, other_words = set(one.words), set(other.words)
    odd_words = words ^ other_words
    if not one.names or one.names != other.names or (words - other_words and other_words - words and len(words) < 8):
        return False
    return len(odd_words) <= len(words & other_words) / 2


def _spaced(error: ErrorKeys) -> str:
    return f" {' '.join(error.words)} "


def digest(*parts: str) -> str:
    """A short key that stands for a text in the index."""
    return sha256(" ".join(parts).encode()).hexdigest()[:12]


def _exact(message: str) -> str | None:
    shapes = list(pattern(VARIABLES["shape"]).finditer(message))
    return digest(message) if len(shapes) >= _LEAST_SHAPES else None


def _kind(signature: Signature, words: tuple[str, ...]) -> Kind:
    line = ": ".join(filter(None, (signature.exception, signature.message)))
    if contains(_vague_errors()["wrapper"], line):
        return "wrapper"
    if contains(_vague_errors()["generic"], line) or not words:
        return "generic"
    if contains(VARIABLES["own_file"], signature.message) or contains(_NAMELESS_FILE, signature.message):
        return "generic"
    return "specific"


@cache
def _vague_errors() -> dict[str, str]:
    return load_words("reading/generic_errors.toml")


def _place(frames: tuple[Frame, ...]) -> str | None:
    own = next((frame for frame in reversed(frames) if frame.file and not contains(PLUMBING, frame.file)), None)
    if own is None or own.function in ENTRY_POINTS:
        return None
    return f"{PureWindowsPath(own.file or '').name}:{own.function}"
