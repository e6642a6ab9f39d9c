"""The texts of an issue, each read into lines and errors, and the choice of the one whose error counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.report import prose
from bot.report.errors.finder import Error, find_errors
from bot.report.errors.formats import Rank
from bot.report.errors.frames import RawFrame
from bot.report.errors.runs import Origin, last_runs
from bot.report.forms import PADDLE_FORMS, Form
from bot.report.model import Language
from bot.report.text.cleanup import ATTACHMENT, clean, clip
from bot.report.text.lines import Line, read_lines, title_line

_LONGEST_TITLE = 1000
_NO_ERROR = -1


@dataclass(frozen=True, eq=False)
class Part:
    """One text of an issue: its title, its body, the reporter's comments, a log, or its screenshots."""

    lines: list[Line]
    errors: list[Error]
    orphan_frames: list[RawFrame]
    images: Sequence[str] = ()
    truncated: bool = False
    links_to_log: bool = False

    @cached_property
    def rank(self) -> int:
        """The rank of its most telling error."""
        return max((error.rank for error in self.errors), default=_NO_ERROR)

    @cached_property
    def words(self) -> str:
        """The reporter's own prose."""
        return "\n".join(line.words for line in self.lines if line.words)

    @cached_property
    def has_attachments(self) -> bool:
        """Whether it holds a picture, or a link to an attached log."""
        return any(line.stands_for == "attachment" for line in self.lines)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines if line.text)

    def with_error(self, error: Error | None) -> "Part":
        return replace(self, errors=[*self.errors, error]) if error else self


EMPTY = Part([], [], [])


@dataclass(frozen=True)
class Parts:
    """All the texts of an issue."""

    title: Part
    body: Part
    comments: Part
    # Of the attached logs, the one with the most telling error.
    attachment: Part
    screenshots: Part

    @cached_property
    def words(self) -> str:
        """The reporter's own prose."""
        return "\n".join(part.words for part in (self.title, self.body, self.comments) if part.words)

    @cached_property
    def language(self) -> Language:
        language = prose.language_of(self.title.words, self.body.words)
        return prose.language_of("", self.comments.words) if language == "both" else language

    def error_source(self) -> Part:
        """The part whose error counts: the body, unless it shows none, or only that something died."""
        rank = max(self.title.rank, self.body.rank)
        if rank > Rank.NOTICE:
            return next(filter(self._completes_the_error, (self.comments, self.attachment)), self.body)
        for part in (self.comments, self.attachment, self.screenshots):
            if part.rank > max(rank, Rank.NAMED):
                return part
        if rank <= Rank.NAMED and self.screenshots.lines:
            return self.screenshots
        return self.body

    def _completes_the_error(self, part: Part) -> bool:
        """Whether a part begins with the whole log of an error that the issue only quotes."""
        quoted = self.title.errors + self.body.errors
        if self.body.orphan_frames or any(error.frames for error in quoted):
            return False
        whole = next((error for error in part.errors if error.rank == Rank.RAISED), None)
        if whole is None or not whole.frames:
            return False
        return all(error.statement[:40] in whole.text for error in quoted)


def read_parts(
    title: str, body: str, comments: Sequence[str], attachments: Sequence[str], screenshots: Sequence[str], form: Form
) -> Parts:
    logs = (read_part(text, "file") for text in attachments)
    return Parts(
        title=_read_title(title),
        body=read_part(body, "issue" if title else "unknown", title=title, form=form),
        comments=read_part("\n\n".join(map(_with_fences_closed, comments)), is_comment=True),
        attachment=max(logs, key=lambda part: part.rank, default=EMPTY),
        screenshots=read_part("\n\n".join(screenshots)),
    )


def _with_fences_closed(comment: str) -> str:
    """A comment that cannot swallow the next in a fence that it leaves open."""
    return comment + "\n```" * (comment.count("```") % 2)


def _read_title(title: str) -> Part:
    if not title:
        return EMPTY
    clipped, _ = clip(title[:_LONGEST_TITLE])
    cleaned, _ = clean(clipped)
    return Part(*find_errors([title_line(cleaned)]))


def read_part(
    text: str, origin: Origin = "issue", *, title: str = "", is_comment: bool = False, form: Form = PADDLE_FORMS
) -> Part:
    if not text:
        return EMPTY
    clipped, truncated = clip(text)
    cleaned, images = clean(clipped)
    found = find_errors(read_lines(cleaned, is_comment=is_comment, form=form))
    lines, errors, orphan_frames = last_runs(found, origin)
    links_to_log = cleaned.count(ATTACHMENT) > len(images)
    return _unsolved(Part(lines, errors, orphan_frames, images, truncated, links_to_log), title)


def _unsolved(part: Part, title: str) -> Part:
    """A part without the errors that the reporter says they got past, unless the title says that it is about one."""
    positions = [error.position for error in part.errors if error.rank >= Rank.SECONDARY]
    if not positions:
        return part
    told = enumerate(part.lines[: max(positions) + 1])
    solved = max((position for position, line in told if line.words and prose.says_solved(line.words)), default=0)
    earlier = [error for error in part.errors if error.position < solved]
    if not earlier or any(_is_quoted_in(title, error) for error in earlier):
        return part
    return replace(part, errors=part.errors[len(earlier) :])


def _is_quoted_in(title: str, error: Error) -> bool:
    """Whether a title has the start of an error's message, which is too long to be there by chance."""
    return len(error.statement) >= 20 and error.statement[:30] in title
