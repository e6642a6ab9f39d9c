"""What was read from a picture, and how sure the reading is."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.report.model import Report

# Enough of an error's message to find its line again.
_KEY_LENGTH = 40


class Transcript(NamedTuple):
    """A picture's log. `text` is empty if it shows none, or none that is legible."""

    text: str = ""
    # The lines in which a character may be misread or cut off.
    unsure_lines: tuple[str, ...] = ()


def with_certainty(report: Report, unsure_lines: Iterable[str]) -> Report:
    """The report, saying whether its error was read from a picture exactly."""
    signature = report.signature
    if signature is None or not signature.from_screenshot:
        return report
    if not signature.message and not signature.frames:
        return report
    key = _without_spaces(signature.message)[:_KEY_LENGTH]
    origin = _without_spaces(signature.origin)[:_KEY_LENGTH]
    is_unsure = any(key in line or origin in line for line in map(_without_spaces, unsure_lines))
    return report.model_copy(update={"picture_is_exact": not is_unsure})


def _without_spaces(text: str) -> str:
    return "".join(text.split())
