"""The root error of a part, and its other readings. Where no error stands out, any line may be a bare message."""

from typing import NamedTuple

from bot.patterns import contains
from bot.report import prose
from bot.report.errors.formats import Rank
from bot.report.errors.frames import stack_of
from bot.report.errors.root import bare_signature, root_signatures
from bot.report.model import Signature
from bot.report.parts import Part
from bot.report.text.lines import Line
from bot.report.text.log_syntax import ROUTINE_LINE, WARNING_LINE

_MOST_BARE_LINES = 30
_LONGEST_BARE_LINE = 1000


class ErrorCandidates(NamedTuple):
    """The root error, and what else may be the root, best first."""

    root: Signature | None
    alternatives: list[Signature]

    def from_screenshot(self) -> "ErrorCandidates":
        """The same, marked as read from a picture."""
        update = {"from_screenshot": True}
        root = self.root and self.root.model_copy(update=update)
        return ErrorCandidates(root, [signature.model_copy(update=update) for signature in self.alternatives])


def error_candidates(title: Part, source: Part, *, is_trouble: bool, is_request: bool) -> ErrorCandidates:
    signatures = root_signatures(source.errors, next(iter(title.errors), None), source.orphan_frames)
    root, alternatives = next(iter(signatures), None), signatures[1:]
    if max(title.rank, source.rank) >= Rank.SECONDARY or (is_request and not is_trouble):
        return ErrorCandidates(root, alternatives)
    stack = root.frames if root else stack_of(source.orphan_frames)
    texts = map(_asserted_text, _bare_lines(title, source, is_trouble))
    return ErrorCandidates(root, alternatives + [bare_signature(text, stack, root) for text in texts if text])


def _asserted_text(line: Line) -> str:
    text = line.text[:_LONGEST_BARE_LINE]
    return prose.asserted_in(text) if line.role == "prose" else text


def _bare_lines(title: Part, source: Part, is_trouble: bool) -> list[Line]:
    """The lines that may be a message. Where nothing went wrong: what was pasted, and a title that is no question."""
    lines = [line for line in source.lines if line.text and not line.in_error]
    del lines[_MOST_BARE_LINES // 2 : -_MOST_BARE_LINES // 2]
    lines = [line for line in lines if not contains(ROUTINE_LINE, line.text)]
    error_may_be_elsewhere = any((source.images, source.errors, title.errors))
    if error_may_be_elsewhere or not is_trouble:
        lines = [line for line in lines if not contains(WARNING_LINE, line.text)]
    if is_trouble:
        return title.lines + lines
    pasted = [line for line in lines if line.is_pasted]
    return pasted if prose.is_question(title.text) else title.lines + pasted
