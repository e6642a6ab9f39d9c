"""A log file that is attached to an issue."""

from typing import Literal

from bot.base import Frozen

FileProblem = Literal["download", "too_large", "unreadable", "no_log"]


class AttachedFile(Frozen):
    """A file that we tried to read, and why it gave no text, if it gave none."""

    name: str
    problem: FileProblem | None = None
