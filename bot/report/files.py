"""A log file that is attached to an issue."""

from typing import Literal

from bot.base import Frozen

# Only a file that was read `in_part` gave any text. A `skipped` one is older than those that were fetched.
FileProblem = Literal["download", "too_large", "unreadable", "no_log", "in_part", "skipped"]


class AttachedFile(Frozen):
    """A file that the reporter linked to, and why it was not read whole, if it was not."""

    name: str
    problem: FileProblem | None = None
