"""The root error of a part, and its other readings. Where no error stands out, any line may be a bare message."""

from dataclasses import dataclass
from functools import cached_property

from bot.patterns import contains, replace_all
from bot.report import prose
from bot.report.errors.formats import Rank
from bot.report.errors.frames import stack_of
from bot.report.errors.root import bare_signature, root_signatures
from bot.report.model import Signature
from bot.report.parts import Part
from bot.report.text.lines import Line
from bot.report.text.log_syntax import COMMENT, ROUTINE_LINE, WARNING_LINE

_MOST_BARE_LINES = 30
_LONGEST_BARE_LINE = 1000
_ROUTINE_OR_WARNING = f"{ROUTINE_LINE}|{WARNING_LINE}"


@dataclass(frozen=True)
class ErrorCandidates:
    """The root error of the title and of the part whose error counts, and what else may be the root."""

    title: Part
    source: Part
    is_trouble: bool
    is_request: bool = False
    from_screenshot: bool = False

    @cached_property
    def _signatures(self) -> list[Signature]:
        quoted = self.title.errors[0] if self.title.errors else None
        return self._marked(root_signatures(self.source.errors, quoted, self.source.orphan_frames))

    @property
    def root(self) -> Signature | None:
        return self._signatures[0] if self._signatures else None

    def alternatives(self) -> list[Signature]:
        """The other candidates, best first."""
        stands_out = max(self.title.rank, self.source.rank) >= Rank.SECONDARY
        if stands_out or self.is_request:
            return self._signatures[1:]
        root = self.root
        stack = root.frames if root else stack_of(self.source.orphan_frames)
        texts = (_as_message(line, self.is_trouble) for line in _bare_lines(self.title, self.source, self.is_trouble))
        return self._signatures[1:] + self._marked([bare_signature(text, stack, root) for text in texts if text])

    def _marked(self, signatures: list[Signature]) -> list[Signature]:
        if not self.from_screenshot:
            return signatures
        return [signature.model_copy(update={"from_screenshot": True}) for signature in signatures]


def _as_message(line: Line, is_trouble: bool) -> str:
    """The part of a line that a program may have printed."""
    text = line.text[:_LONGEST_BARE_LINE]
    if line.role == "code":
        return replace_all(COMMENT, text).strip()
    if line.role != "prose":
        return text
    if is_trouble or line.is_pasted or (line.is_title and not prose.is_question(text)):
        return prose.asserted_in(text)
    # Where no one speaks of a failure, it takes a whole phrase to quote one.
    return prose.stated_in(text) if contains(prose.THREE_WORDS, text) else ""


def _bare_lines(title: Part, source: Part, is_trouble: bool) -> list[Line]:
    """The lines that may be a message."""
    lines = [line for line in source.lines if line.text and not line.in_error]
    del lines[_MOST_BARE_LINES // 2 : -_MOST_BARE_LINES // 2]
    error_may_be_elsewhere = any((source.images, source.errors, title.errors))
    harmless = _ROUTINE_OR_WARNING if error_may_be_elsewhere or not is_trouble else ROUTINE_LINE
    return title.lines + [line for line in lines if not contains(harmless, line.text)]
