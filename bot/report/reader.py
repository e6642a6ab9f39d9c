"""Read an issue's texts into one Report."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.patterns import contains
from bot.report import prose
from bot.report.cleanup import clean, clip
from bot.report.environment.facts import Mention, read_facts
from bot.report.environment.series import deduce_version
from bot.report.errors.finder import Error, find_errors
from bot.report.errors.frames import RawFrame, stack_of
from bot.report.errors.root import bare_signature, root_signatures
from bot.report.errors.starts import Rank
from bot.report.lines import Line, read_lines, title_line
from bot.report.model import Environment, Report, Signature

_LONGEST_TITLE = 1000
_MOST_BARE_LINES = 30
_NO_ERROR = -1


@dataclass(frozen=True, slots=True)
class _Part:
    """One text of an issue: its title, its body, the reporter's comments, a command's log, or its screenshots."""

    lines: list[Line]
    errors: list[Error]
    loose_frames: list[RawFrame]
    images: Sequence[str] = ()
    truncated: bool = False

    @property
    def rank(self) -> int:
        return max((error.rank for error in self.errors), default=_NO_ERROR)

    @property
    def words(self) -> str:
        return "\n".join(line.words for line in self.lines if line.words)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines if line.text)


_NOTHING = _Part([], [], [])


def read_report(
    title: str,
    body: str,
    comments: Sequence[str] = (),
    *,
    log: str | None = None,
    screenshots: Sequence[str] = (),
) -> Report:
    """The facts of an issue.

    The reporter's `comments`, and then the text of `screenshots`, only fill gaps. A `log` given with a command stands
    in for the issue's own.
    """
    heading, issue = _read_title(title), _read_part(body)
    # A fence that one comment leaves open must not swallow the next.
    replies = _read_part("\n\n".join(text + "\n```" * (text.count("```") % 2) for text in comments), is_comment=True)
    pictures = _read_part("\n\n".join(screenshots))
    words = "\n".join(filter(None, (heading.words, issue.words, replies.words)))
    is_request = _is_request(heading, issue, words)
    own = heading.lines + issue.lines

    if log is None:
        source = _source(heading, issue, replies, pictures)
        # Pictures alone, as the command line may give them, are there to show a failure.
        is_failure = not is_request and (_is_failure(heading, source, words) or (bool(screenshots) and not words))
        if is_failure and comments and _stays_a_question(heading, issue):
            is_failure, source = False, issue
        signature, alternatives = _readings(heading, source, is_failure, is_request)
        sources = [own, replies.lines, pictures.lines if source is pictures else []]
        # Another error in a comment is another run, whose log says nothing about this one.
        is_other_run = source is not replies and replies.rank >= Rank.ECHO
        shown = [*own, *(_without_logs(replies.lines) if is_other_run else replies.lines), *sources[2]]
    else:
        source, is_failure = _read_part(log), True
        signature, alternatives = _readings(_NOTHING, source, is_failure, is_request)
        sources = [source.lines, own, replies.lines]
        shown = [*source.lines, *_without_logs(own)]
    if screenshots and source is pictures:
        signature = signature and signature.model_copy(update={"from_screenshot": True})
        alternatives = [each.model_copy(update={"from_screenshot": True}) for each in alternatives]

    facts: dict[str, Mention] = {}
    mentioned: set[str] = set()
    for lines in filter(None, reversed(sources)):
        is_own_run = is_failure or not (is_request or prose.is_question(words)) or any(map(_is_code, lines))
        decided, named = read_facts(lines, is_own_run=is_own_run)
        facts |= decided
        mentioned |= named
    logs = "\n".join(line.text for line in shown if line.role in ("code", "log") or line.words != line.text)
    language = prose.language_of(heading.words, issue.words)
    return Report(
        language=prose.language_of("", replies.words) if language == "both" else language,
        kind="failure" if is_failure else "other",
        environment=Environment.model_validate({fact: mention.value for fact, mention in facts.items()}),
        deduced_paddle_version=None if "paddle_version" in facts else deduce_version(logs),
        signature=signature,
        alternatives=tuple(alternatives),
        mentioned=frozenset(mentioned),
        origins={fact: mention.origin for fact, mention in facts.items()},
        text="\n".join(line.text for line in shown if line.text),
        prose=words,
        log=logs,
        tried=prose.tried_in(words),
        images=tuple(dict.fromkeys([*issue.images, *replies.images])),
        truncated=issue.truncated or replies.truncated or source.truncated,
    )


def _read_title(title: str) -> _Part:
    if not title:
        return _NOTHING
    lines = [title_line(clean(clip(title[:_LONGEST_TITLE])[0])[0])]
    return _Part(lines, *find_errors(lines))


def _read_part(text: str, *, is_comment: bool = False) -> _Part:
    if not text:
        return _NOTHING
    clipped, truncated = clip(text)
    cleaned, images = clean(clipped)
    lines = read_lines(cleaned, is_comment=is_comment)
    errors, loose_frames = find_errors(lines)
    return _Part(lines, _unsolved(lines, errors), loose_frames, images, truncated)


def _unsolved(lines: list[Line], errors: list[Error]) -> list[Error]:
    """A reporter may tell of an error that they got past before the one that stops them now."""
    solved = [index for index, line in enumerate(lines) if line.words and prose.says_solved(line.words)]
    later = {id(line) for line in lines[solved[-1] :]} if solved else set()
    remaining = [error for error in errors if id(error.line) in later]
    return remaining if any(error.rank >= Rank.ECHO for error in remaining) else errors


def _without_logs(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.role != "log" and not line.in_error]


def _source(heading: _Part, issue: _Part, replies: _Part, pictures: _Part) -> _Part:
    """The part whose error counts: the issue's own, unless it shows none, or only that something died."""
    rank = max(heading.rank, issue.rank)
    if rank > Rank.NOTICE:
        return replies if _completes(replies, heading.errors + issue.errors) and not issue.loose_frames else issue
    for part in (replies, pictures):
        if part.rank > max(rank, Rank.NAMED):
            return part
    return pictures if rank <= Rank.NAMED and pictures.lines else issue


def _completes(replies: _Part, quoted: list[Error]) -> bool:
    """Whether the comments begin with the whole log of an error that the issue only quotes."""
    whole = next((error for error in replies.errors if error.rank == Rank.RAISED), None)
    if whole is None or not whole.frames or any(error.frames for error in quoted):
        return False
    return all(error.statement[:40] in whole.text for error in quoted)


def _is_request(heading: _Part, issue: _Part, words: str) -> bool:
    """People also report failures on the form for requests."""
    if prose.is_request(heading.text, issue.text):
        return True
    if not any(line.section == "request" for line in issue.lines):
        return False
    return prose.is_wish(words) or not (prose.tells_of_failure(words) and any(map(_is_pasted, issue.errors)))


def _is_failure(heading: _Part, source: _Part, words: str) -> bool:
    errors = source.errors + heading.errors
    # An error's name in a sentence may be the subject of a question; a pasted one is a failure.
    if source.loose_frames or any(_is_pasted(error) for error in errors):
        return True
    if prose.is_about_docs(heading.text):
        return False
    named = (error.line for error in errors if error.line.role == "prose")
    return prose.tells_of_failure(words) or any(not prose.is_question(line.text) for line in named)


def _stays_a_question(heading: _Part, issue: _Part) -> bool:
    """An error in a later comment does not turn a question or a complaint into a failure report."""
    words = f"{heading.words}\n{issue.words}"
    is_other = prose.is_question(words) or prose.is_complaint(words)
    return is_other and not issue.images and not _is_failure(heading, issue, words)


def _is_pasted(error: Error) -> bool:
    if error.rank == Rank.RAISED or error.frames:
        return True
    return error.line.in_error and error.rank >= Rank.NOTICE and not error.line.text.endswith(("?", "？"))


def _readings(
    heading: _Part, source: _Part, is_failure: bool, is_request: bool
) -> tuple[Signature | None, list[Signature]]:
    """The root error and its other readings. Where no error stands out, a line may be a bare message."""
    readings = root_signatures(source.errors, next(iter(heading.errors), None), source.loose_frames)
    root = readings[0] if readings else None
    lines: list[Line] = []
    if max(heading.rank, source.rank) < Rank.ECHO and (is_failure or not is_request):
        lines = _bare_lines(heading, source, is_failure)
    stack = root.frames if root else stack_of(source.loose_frames)
    texts = (prose.asserted_in(line.text[:1000]) if line.role == "prose" else line.text[:1000] for line in lines)
    return root, [*readings[1:], *(bare_signature(text, stack, root) for text in texts if text)]


def _is_code(line: Line) -> bool:
    return line.role in ("code", "log") or (line.text[:1] == "`" == line.text[-1:])


def _bare_lines(heading: _Part, source: _Part, is_failure: bool) -> list[Line]:
    """Where nothing says that something failed, only a title that is no question, and what was pasted."""
    lines = [line for line in source.lines if line.text and not line.in_error]
    del lines[_MOST_BARE_LINES // 2 : -_MOST_BARE_LINES // 2]
    routine = r"\b(?:INFO|DEBUG)\b|^\W*I\d{4} "
    # A warning is seldom the error, if that may be in a picture or was logged.
    if source.images or source.errors or heading.errors or not is_failure:
        routine += r"|\bWARNING\b|Warning: |^\W*W\d{4} "
    lines = [line for line in lines if not contains(routine, line.text)]
    if is_failure:
        return heading.lines + lines
    pasted = [line for line in lines if _is_code(line)]
    return pasted if prose.is_question(heading.text) else heading.lines + pasted
