"""What each of the checks yields."""

from typing import Literal, NamedTuple


class Probe(NamedTuple):
    """One finding. All but an `ok` say how to fix it."""

    name: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""
