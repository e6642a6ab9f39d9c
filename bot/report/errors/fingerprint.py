"""The `v1` fingerprint of an error. Users store it, so the same message must always give the same value."""

import hashlib

from bot.patterns import search
from bot.report.errors.normalize import VARIABLES, normalize

_STAND_INS = {"folders": "", "address": "0", "shape": "[]", "number": "0"}


def fingerprint(exception: str | None, operator: str | None, message: str, function: str = "") -> str:
    """A key that is the same for the same error on another machine. `function` is where it happened."""
    core = (normalize(message, {"hint": ""}) or message)[:1000]
    code = search(VARIABLES["code"], core)
    letters = "".join(filter(str.isalnum, normalize(core, _STAND_INS).casefold()))[:160]
    parts = (exception or "", operator or "", code[1] if code else "", letters, function)
    return "v1:" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]
