"""The `v1` fingerprint of an error. Users store it, so the same message must always give the same value."""

import hashlib

from bot.patterns import contains, pattern, replace_all

HINT = r"\s*\[(?:Hint|Advise|SignalInfo|TimeInfo)\b.*"
FOLDERS = r"(?:[A-Za-z]:|~|\.{0,2})(?:[\\/]+[^\s\\/'\"`:,()]+(?: [^\s\\/'\"`:,()]+){0,3})+[\\/]+"
_ADDRESS = r"0x[0-9a-fA-F]+|\b[0-9a-f]{12,}\b"
_SHAPE = r"\[[-\d, L?]*\]|\([-\d, L?]*,[-\d, L?]*\)"
_NUMBER = r"-?\d+(?:\.\d+)*(?:e[-+]?\d+)?(?: ?[kKMGTPE]?i?B\b)?"
# What differs from one machine or run to the next, in the order in which it is blanked.
_VARIABLE = ((FOLDERS, ""), (_ADDRESS, "0"), (_SHAPE, "[]"), (_NUMBER, "0"))
# These numbers name the error itself.
_CODE = r"(?i)(?:error ?\(|errno:? ?|winerror |error #|0xC0000)([0-9a-f]+)"


def fingerprint(exception: str | None, operator: str | None, message: str, function: str = "") -> str:
    """A key that is the same for the same error on another machine. `function` is where it happened."""
    core = (replace_all(HINT, message) or message)[:1000]
    code = _error_code(core)
    for source, blank in _VARIABLE:
        core = replace_all(source, core, blank)
    letters = "".join(filter(str.isalnum, core.casefold()))[:160]
    parts = (exception or "", operator or "", code, letters, function)
    return "v1:" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def _error_code(message: str) -> str:
    if contains(_CODE, message) and (match := pattern(_CODE).search(message)):
        return match[1]
    return ""
