"""Keeps a server's memory small and level. It runs for months, and GitHub's limits leave it time to spare."""

import ctypes
import os
import platform

from bot.rules.model import RulePattern

_M_ARENA_MAX = -8
# A compiled pattern grows to 25 KB or more as it is used. One report needs up to 70, and compiles one in 0.2 ms.
_COMPILED_RULE_PATTERNS = 100


def limit_memory() -> None:
    """Call this before any thread starts."""
    RulePattern.most_compiled = _COMPILED_RULE_PATTERNS
    # glibc gives each thread a heap, which keeps what that thread once used. Under the GIL that gains no speed.
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
