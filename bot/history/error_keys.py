"""Reduce an error to the parts that stay the same when someone else meets it."""

from hashlib import sha256

from bot.base import Frozen
from bot.history.vocabulary import scanner
from bot.patterns import pattern, replace_all
from bot.report.model import Frame, Signature

_MOST_WORDS = 40
# A user's own pictures, recordings and documents.
_OWN_FILE = r"(?i)[^\s\\/'\"]+\.(?:jpe?g|png|bmp|tiff?|gif|pdf|wav|mp3|flac|pcm|m4a|mp4|avi|mov|npy|xml|csv)\b"
# What differs between two machines, runs or releases, in the order in which it is blanked.
_VARIABLE = (
    r"\s*\[(?:Hint|Advise|SignalInfo|TimeInfo)\b.*",
    r"\((?:/|[A-Za-z]:\\|unknown location)[^)]*\)?|Did you mean.*",
    r"[\w./\\-]+\.(?:cc|cpp|cu|h|py|cmake)(?:[(:]\d+\)?)+",
    r"(?:[A-Za-z]:|[\w.~-]*)(?:[\\/]+[^\s\\/'\"`:,()]+)*[\\/]+",
    _OWN_FILE,
    r"\b0x[0-9a-fA-F]+|\b[0-9a-f]{12,}\b|\[Errno \d+\]",
    # Paddle numbers its variables in the order in which they were made.
    r"_\d+\b|\.(?:tmp|[wb])\w*_?\b",
    r"\.cp(?:ython)?-?\d+[\w-]*",
)
# A number is part of a name, as in `libssl.so.1.1`, only if it follows a letter.
_WORD = r"[a-z_][a-z0-9_]*(?:[.+-][a-z0-9_]+)*|\p{Han}+|(?:error|code)\W{1,2}\d+"
_QUOTED = r"""['"`‘]([^\s'"`’]{2,80})['"`’]"""
# Frames of these say how a call was made, and not what went wrong.
_PLUMBING = r"(?:site|dist)-packages[\\/](?:paddle|numpy|decorator)\b|[\\/][Ll]ib[\\/](?:python[\d.]+[\\/])?\w+\.py$|^<"


class ErrorKeys(Frozen):
    """An error as it is compared. The keys are digests, most exact first."""

    # The message and the place, if that is known; the message; the `v1` fingerprint.
    keys: tuple[str, ...]
    exception: str | None
    words: tuple[str, ...]
    # The symbols, keys, operators and files that it names.
    names: frozenset[str]
    # The innermost function of the project's own code, as `file:function`.
    place: str | None
    # Many unrelated faults print this message.
    generic: bool


def error_keys(signature: Signature) -> ErrorKeys:
    message = signature.message
    for source in _VARIABLE:
        message = replace_all(source, message, " ")
    message = message.lower()
    words = tuple(match[0] for match in pattern(_WORD).finditer(message))[:_MOST_WORDS]
    place = _place(signature.frames)
    stated = " ".join(words) or signature.exception or ""
    keys = [_digest(f"{stated} in {place}")] if place else []
    return ErrorKeys(
        keys=(*keys, _digest(stated), signature.fingerprint),
        exception=signature.exception,
        words=words,
        names=_names(message, words),
        place=place,
        generic=not words or _is_generic(signature),
    )


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def _names(message: str, words: tuple[str, ...]) -> frozenset[str]:
    quoted = {match[1] for match in pattern(_QUOTED).finditer(message)}
    return frozenset(word for word in words if word in quoted or not word.isalpha())


def _is_generic(signature: Signature) -> bool:
    line = ": ".join(filter(None, (signature.exception, signature.message)))
    return bool(scanner("generic_errors.toml").names(line))


def _place(frames: tuple[Frame, ...]) -> str | None:
    for frame in reversed(frames):
        if frame.file and not pattern(_PLUMBING).search(frame.file):
            file = frame.file.replace("\\", "/").rpartition("/")[2]
            return f"{file}:{frame.function}"
    return None
