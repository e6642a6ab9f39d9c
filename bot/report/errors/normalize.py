"""The parts of an error's message that differ from one machine, run or release to the next."""

from collections.abc import Iterator, Mapping, Sequence

from bot.patterns import Match, pattern, replace_all

VARIABLES = {
    # Fingerprints `v1` depend on these six, so they never change.
    "hint": r"\s*\[(?:Hint|Advise|SignalInfo|TimeInfo)\b.*",
    "folders": r"(?:[A-Za-z]:|~|\.{0,2})(?:[\\/]+[^\s\\/'\"`:,()]+(?: [^\s\\/'\"`:,()]+){0,3})+[\\/]+",
    "address": r"0x[0-9a-fA-F]+|\b[0-9a-f]{12,}\b",
    "shape": r"\[[-\d, L?]*\]|\([-\d, L?]*,[-\d, L?]*\)",
    "number": r"-?\d+(?:\.\d+)*(?:e[-+]?\d+)?(?: ?[kKMGTPE]?i?B\b)?",
    # A number that names the error itself, and so is kept. It is the pattern's group.
    "code": r"(?i:(?:error ?\(|errno:? ?|winerror |error #|0xC0000)([0-9a-f]+))",
    # What Python adds to an import's or an attribute's error: where it looked, and what may have been meant.
    "aside": r"\((?:/|[A-Za-z]:\\|unknown location)[^)]*\)?|Did you mean.*",
    "source_line": r"[\w./\\-]+\.(?:cc|cpp|cu|h|py|cmake)(?:[(:]\d+\)?)+",
    # Unlike `folders`, it takes the first folder of a relative path, and stops at a space.
    "directory": r"(?:[A-Za-z]:|[\w.~-]*)(?:[\\/]+[^\s\\/'\"`:,()]+)*[\\/]+",
    # A whole path or address, with its file.
    "path": r"""(?:\b[A-Za-z]:[\\/]|\b\w+://|\B(?:~|\.\.?)?/|\b[\w.-]+[\\/][\w.-]+[\\/.])[^\s'"`,;()\[\]<>]*[\w\pL/]""",
    # A user's own pictures, recordings and documents.
    "own_file": r"(?i:[^\s\\/'\"]+\.(?:jpe?g|png|bmp|tiff?|gif|pdf|wav|mp3|flac|pcm|m4a|mp4|avi|mov|npy|xml|csv)\b)",
    "errno": r"\[Errno \d+\]",
    # Paddle numbers its variables in the order in which they were made.
    "variable": r"(?:_\d+)?\.(?:tmp|[wb])_\w+|_\d+(?:$|[^\w.])",
    "suffix": r"_\d+(?:\.\d+)*\b",
    "abi_tag": r"\.cp(?:ython)?-?\d+[\w-]*",
    # Unlike `number`, these two leave a name such as `conv2d` whole.
    "decimal": r"(?:\B-|\b)\d+(?:(?:\.\d+)+(?:e[-+]?\d+)?|e[-+]\d+)",
    "integer": r"(?:\B-|\b)\d+",
    "masked": r"\*\*\*|\buser@(?:example\.com|host)\b",
}


def normalize(message: str, stand_ins: Mapping[str, str]) -> str:
    """`message` with a stand-in for each of the named VARIABLES, which are replaced in the order given."""
    for name, stand_in in stand_ins.items():
        message = replace_all(VARIABLES[name], message, stand_in)
    return message


def variables_in(message: str, names: Sequence[str]) -> Iterator[tuple[str, Match]]:
    """The named VARIABLES of a message, from left to right. Of two that begin together, the first named counts."""
    source = "|".join(f"(?P<{name}>{VARIABLES[name]})" for name in names)
    for match in pattern(source).finditer(message):
        yield next(name for name, text in match.groupdict().items() if text is not None), match
