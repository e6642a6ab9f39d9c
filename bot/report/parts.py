"""The texts of an issue, each read into lines and errors, and the choice of the one whose error counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.report import prose
from bot.report.cleanup import clean, clip
from bot.report.errors.finder import Error, find_errors
from bot.report.errors.formats import Rank
from bot.report.errors.frames import RawFrame
from bot.report.forms import PADDLE_FORMS, Form
from bot.report.lines import Line, read_lines, title_line

_LONGEST_TITLE = 1000
_NO_ERROR = -1


@dataclass(frozen=True, eq=False)
class Part:
    """One text of an issue: its title, its body, the reporter's comments, a command's log, or its screenshots."""

    lines: list[Line]
    errors: list[Error]
    loose_frames: list[RawFrame]
    images: Sequence[str] = ()
    truncated: bool = False

    @cached_property
    def rank(self) -> int:
        """The rank of its most telling error."""
        return max((error.rank for error in self.errors), default=_NO_ERROR)

    @cached_property
    def words(self) -> str:
        """The reporter's own prose."""
        return "\n".join(line.words for line in self.lines if line.words)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines if line.text)


EMPTY = Part([], [], [])


@dataclass(frozen=True)
class Parts:
    """All the texts of an issue."""

    title: Part
    body: Part
    comments: Part
    screenshots: Part

    @cached_property
    def words(self) -> str:
        """The reporter's own prose."""
        return "\n".join(part.words for part in (self.title, self.body, self.comments) if part.words)

    def error_source(self) -> Part:
        """The part whose error counts: the body, unless it shows none, or only that something died."""
        rank = max(self.title.rank, self.body.rank)
        if rank > Rank.NOTICE:
            return self.comments if self._comments_complete_the_error() else self.body
        for part in (self.comments, self.screenshots):
            if part.rank > max(rank, Rank.NAMED):
                return part
        if rank <= Rank.NAMED and self.screenshots.lines:
            return self.screenshots
        return self.body

    def _comments_complete_the_error(self) -> bool:
        """Whether the comments begin with the whole log of an error that the issue only quotes."""
        quoted = self.title.errors + self.body.errors
        if self.body.loose_frames or any(error.frames for error in quoted):
            return False
        whole = next((error for error in self.comments.errors if error.rank == Rank.RAISED), None)
        if whole is None or not whole.frames:
            return False
        return all(error.statement[:40] in whole.text for error in quoted)


def read_parts(title: str, body: str, comments: Sequence[str], screenshots: Sequence[str], form: Form) -> Parts:
    return Parts(
        title=_read_title(title),
        body=read_part(body, form=form),
        comments=read_part("\n\n".join(map(_with_fences_closed, comments)), is_comment=True),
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


def read_part(text: str, *, is_comment: bool = False, form: Form = PADDLE_FORMS) -> Part:
    if not text:
        return EMPTY
    clipped, truncated = clip(text)
    cleaned, images = clean(clipped)
    lines, errors, loose_frames = find_errors(read_lines(cleaned, is_comment=is_comment, form=form))
    return Part(lines, _unsolved(lines, errors), loose_frames, images, truncated)


def _unsolved(lines: list[Line], errors: list[Error]) -> list[Error]:
    """The errors after the last one that the reporter says they got past."""
    solved = [index for index, line in enumerate(lines) if line.words and prose.says_solved(line.words)]
    if not solved:
        return errors
    remaining = [error for error in errors if error.position >= solved[-1]]
    return remaining if any(error.rank >= Rank.ECHO for error in remaining) else errors
