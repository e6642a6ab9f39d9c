"""Turn one error into a pattern that also fits it on another machine, and into a name."""

from bot.patterns import pattern
from bot.report.errors.normalize import normalize, variables_in
from bot.report.model import Signature
from bot.rules.catalog import LONGEST_FAMILY_ID

LONGEST_PATTERN_TEXT = 120
SHORTEST_SENTENCE = 30
WORDS_IN_A_NAME = 5

# What differs between two reports of one error. Names and error codes stay: they tell errors apart.
VARYING = ("code", "shape", "path", "address", "decimal", "integer", "suffix", "masked")
STAND_INS = {
    "shape": r"[\[(][^\])]*[\])]",
    # A path may hold spaces.
    "path": ".+",
    "address": r"\w+",
    "decimal": r"[-+.\de]+",
    "integer": r"-?\d+",
    "suffix": r"_[\d.]+",
    "masked": r"\S+",
}
SPECIAL = pattern(r"[\\.+*?()|\[\]{}^$]")
SENTENCE_END = pattern(r"[.!?]\s|[。！？]|\s\[Hint|\s\(at ")
ERROR_CODE = pattern(r"^\(\w+\) |^\[Errno -?\d+\]|\[Hint.*")
WORD = pattern(r"\b[A-Za-z][a-zA-Z]+\b")
FILLER = pattern("an|and|are|at|be|but|by|for|from|has|in|is|it|of|on|or|please|should|that|the|to|was|with")


def error_pattern(signature: Signature) -> str:
    """The error's first sentence, with paths, numbers and shapes left open."""
    text = _statement(signature)
    parts, end, room = [], 0, LONGEST_PATTERN_TEXT
    for kind, found in variables_in(text, VARYING):
        words = text[end : found.start()]
        if len(words) > room:
            break
        parts += [_literal(words), _literal(found[0]) if kind == "code" else STAND_INS[kind]]
        end, room = found.end(), room - len(words)
    parts.append(_literal(_cut(text[end:], room)))
    return "".join(parts).removeprefix(".+").removesuffix(".+").strip()


def frame_pattern(signature: Signature) -> str | None:
    """Where an error that has no message was raised, which is all that tells it from others of its class."""
    if signature.message or not signature.frames:
        return None
    innermost = signature.frames[-1]
    return _literal(innermost.code or innermost.function)


def is_distinctive(signature: Signature) -> bool:
    """Whether the message tells the error even without its class."""
    return len(signature.message) >= SHORTEST_SENTENCE


def _cut(text: str, length: int) -> str:
    """`text` cut to `length`: at a space if it has one, which Chinese does not."""
    if len(text) <= length:
        return text
    return text[:length].rsplit(" ", 1)[0]


def suggested_id(signature: Signature) -> str:
    text = normalize(ERROR_CODE.sub("", signature.message), dict.fromkeys(VARYING, " ")).replace("_", " ")
    words = [word for found in WORD.finditer(text) if not FILLER.fullmatch(word := found[0].lower())]
    if len(words) < 3 and signature.exception:
        words += [found[0].lower() for found in WORD.finditer(signature.exception)]
    names = ("-".join(words[:count]) for count in range(WORDS_IN_A_NAME, 0, -1))
    name = next((name for name in names if len(name) <= LONGEST_FAMILY_ID), "")
    return name or f"error-{signature.fingerprint.partition(':')[2]}"


def _statement(signature: Signature) -> str:
    """The start of the error, short of its advice and of the log lines that were read with it."""
    text = signature.text
    if signature.message and signature.message in text:
        start = text.index(signature.message)
        # People quote an error without its class, which only a short message needs.
        text = signature.message if is_distinctive(signature) else text[:start] + signature.message
    ends = (found.start() for found in SENTENCE_END.finditer(text) if found.start() >= SHORTEST_SENTENCE)
    return text[: next(ends, len(text))].rstrip(". ")


def _literal(text: str) -> str:
    return SPECIAL.sub(lambda found: "\\" + found[0], text)
