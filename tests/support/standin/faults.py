"""The ways in which the stand-in can be told to fail."""

import asyncio
import random
import re
import time
from dataclasses import dataclass

# These may strike after the write took effect. A refusal never does.
BREAKDOWNS = ("500", "502", "503", "504", "drop", "slow")
KINDS = (*BREAKDOWNS, "401", "403", "404", "rate-limit", "secondary-limit", "429", "too-quickly")


class Gate:
    """Holds requests until the test opens it."""

    def __init__(self, loop):
        self._loop, self.opened = loop, asyncio.Event()
        # The requests that have reached it, and how many of them have gone on to take effect.
        self.held, self.passed = [], 0

    def open(self):
        self._loop.call_soon_threadsafe(self.opened.set)


@dataclass
class Fault:
    kind: str | None
    method: str | None = None
    path: str = ""
    after: bool = False
    times: int | None = 1
    seconds: float | None = 1
    gate: Gate | None = None

    def __post_init__(self):
        assert self.kind in KINDS or (self.gate and self.kind is None), self.kind

    def errors(self):
        """What a 422 has besides its message."""
        if self.kind != "too-quickly":
            return {}
        error = {"resource": "IssueComment", "code": "abuse", "field": "base", "message": "was submitted too quickly"}
        return {"errors": [error]}

    def reply(self):
        """Status, message and headers."""
        wait = {} if self.seconds is None else {"Retry-After": str(int(self.seconds))}
        match self.kind:
            case "401":
                return 401, "Bad credentials", {}
            case "403":
                return 403, "Resource not accessible by integration", {"X-Accepted-GitHub-Permissions": "issues=write"}
            case "404":
                return 404, "Not Found", {}
            case "too-quickly":
                return 422, "Validation Failed", {}
            case "rate-limit":
                reset = str(round(time.time() + self.seconds))
                return 403, "API rate limit exceeded", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
            case "secondary-limit" | "429":
                return 429 if self.kind == "429" else 403, "You have exceeded a secondary rate limit.", wait
        return int(self.kind), "Server Error", {}


class Faults:
    def __init__(self):
        self.planned = []
        self._rate, self._kinds, self._random = 0, (), random.Random(0)

    def randomly(self, rate, seed, kinds):
        self._rate, self._kinds, self._random = rate, kinds, random.Random(seed)

    def draw(self, method, path):
        for fault in self.planned:
            # The index works in the background, and must not use up a fault that is meant for a job.
            if path == "/graphql" and "graphql" not in fault.path:
                continue
            if fault.times != 0 and fault.method in (None, method) and re.search(fault.path, path):
                fault.times = fault.times and fault.times - 1
                return fault
        if self._random.random() < self._rate:
            kind = self._random.choice(self._kinds)
            return Fault(kind, after=kind in BREAKDOWNS and self._random.random() < 0.5)
        return None
