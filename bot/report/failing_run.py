"""What a report is about: its category, its error, and the lines that belong to that run."""

from dataclasses import dataclass

from bot.patterns import contains
from bot.report import prose
from bot.report.errors.candidates import ErrorCandidates
from bot.report.errors.finder import Error
from bot.report.errors.formats import ERROR_FORMATS, Rank
from bot.report.errors.root import was_survived
from bot.report.errors.unmarked import failed_statement, find_unmarked_error
from bot.report.model import Category, Kind
from bot.report.parts import EMPTY, Part, Parts
from bot.report.text.lines import Line
from bot.report.wording.category import category_without_error

_FAILURES: tuple[Category, ...] = ("error", "picture", "untold")


@dataclass(frozen=True, slots=True)
class FailingRun:
    """The run that a report is about, if it is about one."""

    category: Category
    kind: Kind
    # The part that the error was read from.
    source: Part
    candidates: ErrorCandidates
    # Whether the set-up that the reporter names is one that they ran, and not one that they ask about.
    is_own_run: bool
    # Where facts are read from, the most trusted first.
    fact_sources: list[list[Line]]
    # What the rules get to see.
    shown: list[Line]


def commanded_run(parts: Parts, log: Part) -> FailingRun:
    """The run of a log that was given with a command, which stands in for the issue's own."""
    own = parts.title.lines + parts.body.lines
    if log.rank <= Rank.NAMED:
        log = log.with_error(find_unmarked_error(log.lines, english_is_output=True, trusts_warnings=False))
    return FailingRun(
        category="error" if _shows_error(EMPTY, log) else "untold",
        kind="failure",
        source=log,
        candidates=ErrorCandidates(EMPTY, log, is_trouble=True),
        is_own_run=True,
        fact_sources=[log.lines, own, parts.comments.lines],
        shown=log.lines + _without_logs(own),
    )


def reported_run(parts: Parts) -> FailingRun:
    is_request = _is_request(parts)
    source, is_trouble = _source_of_trouble(parts, is_request)
    category = "other" if is_request else _category(parts, source, is_trouble)
    unmarked = None if is_request else _unmarked_error(parts, source, category, is_trouble)
    if unmarked:
        category, is_trouble = "error", True
    is_pictured = bool(parts.screenshots.lines) and source is parts.screenshots
    candidates = ErrorCandidates(parts.title, source.with_error(unmarked), is_trouble, is_request, is_pictured)
    is_failure = category in _FAILURES or (category == "symptom" and is_trouble)
    own = parts.title.lines + parts.body.lines
    pictured = source.lines if is_pictured else []
    return FailingRun(
        category=category,
        kind="failure" if is_failure else "other",
        source=source,
        candidates=candidates,
        is_own_run=is_trouble or _tells_of_own_run(parts, category, is_request),
        fact_sources=[own, parts.comments.lines, parts.attachment.lines, pictured],
        shown=own + _of_this_run(parts.comments, source) + _of_this_run(parts.attachment, source) + pictured,
    )


def _is_request(parts: Parts) -> bool:
    """Whether the issue asks for a feature, announces something or lists tasks."""
    if prose.is_request(parts.title.text, parts.body.text):
        return True
    if not any(line.section == "request" for line in parts.body.lines):
        return False
    if prose.is_wish(parts.words):
        return True
    # People also report failures on the form for requests.
    return not (prose.tells_of_trouble(parts.words) and any(map(_is_pasted, parts.body.errors)))


def _is_trouble(title: Part, source: Part, words: str) -> bool:
    """Whether something went wrong, by the errors in `source` and the reporter's words."""
    errors = source.errors + title.errors
    # An error's name in a sentence may be the subject of a question; a pasted one is a failure.
    if source.orphan_frames or any(map(_is_pasted, errors)):
        return True
    if prose.is_about_docs(title.text):
        return False
    if prose.tells_of_trouble(words):
        return True
    return any(_is_stated(error) for error in errors if error.line.role == "prose")


def _is_stated(error: Error) -> bool:
    """Whether the reporter says that they met an error, though they may go on to ask about it."""
    if not prose.is_question(error.line.text):
        return True
    return bool(error.statement) and error.statement[:10] in prose.stated_in(error.line.text)


def _began_as_question(parts: Parts) -> bool:
    """Whether title and body are a question or a complaint, which an error in a later comment does not change."""
    words = f"{parts.title.words}\n{parts.body.words}"
    if parts.body.images or _is_trouble(parts.title, parts.body, words):
        return False
    return prose.is_question(words) or prose.is_complaint(words)


def _is_pasted(error: Error) -> bool:
    if error.rank == Rank.RAISED or error.frames:
        return True
    if error.line.text.endswith(("?", "？")):
        return False
    return error.line.in_error and error.rank >= (Rank.PHRASE if error.line.is_pasted else Rank.NOTICE)


def _tells_of_own_run(parts: Parts, category: Category, is_request: bool) -> bool:
    if category in (*_FAILURES, "symptom"):
        return True
    return not (is_request or prose.is_question(parts.words))


def _source_of_trouble(parts: Parts, is_request: bool) -> tuple[Part, bool]:
    """The part whose error counts, and whether anything went wrong."""
    source = parts.error_source()
    if is_request:
        return source, False
    # Pictures alone, as the command line may give them, are there to show a failure.
    is_only_pictures = bool(parts.screenshots.lines) and not parts.words
    if not (is_only_pictures or _is_trouble(parts.title, source, parts.words)) or _is_harmless(parts, source):
        return source, False
    if parts.comments.lines and source is not parts.attachment and _began_as_question(parts):
        return parts.body, False
    return source, True


def _is_harmless(parts: Parts, source: Part) -> bool:
    """Whether the errors were only logged by a run that went on, and the reporter complains of something else."""
    if source.rank < Rank.NOTICE or parts.title.errors or source.orphan_frames:
        return False
    if not all(map(_may_be_harmless, source.errors)):
        return False
    went_on = any(line.is_pasted for line in source.lines[source.errors[-1].position + 1 :])
    if not went_on or prose.tells_of_trouble(parts.words):
        return False
    return prose.is_complaint(parts.words) or category_without_error(parts) == "symptom"


def _may_be_harmless(error: Error) -> bool:
    # A NaN, or a wait for other workers, is itself the symptom.
    if contains(ERROR_FORMATS["stalled"].source, error.line.text):
        return False
    return error.rank <= Rank.LOGGED or was_survived(error)


def _category(parts: Parts, source: Part, is_trouble: bool) -> Category:
    if is_trouble and parts.screenshots.lines and source is parts.screenshots:
        return "picture"
    shows_error = _shows_error(parts.title, source)
    if shows_error and is_trouble:
        return "error"
    category = category_without_error(parts)
    if category in _FAILURES and parts.comments.lines and _began_as_question(parts):
        return "question"
    return "error" if shows_error and category in _FAILURES else category


def _shows_error(title: Part, source: Part) -> bool:
    """Whether there is a message, or a traceback that ends in a class with none, such as AssertionError."""
    if any(error.statement for error in title.errors + source.errors):
        return True
    return bool(source.orphan_frames) and any(map(_is_class_alone, source.errors))


def _is_class_alone(error: Error) -> bool:
    return error.exception is not None and error.line.text.rstrip("`* ").endswith(error.exception)


def _unmarked_error(parts: Parts, source: Part, category: Category, is_trouble: bool) -> Error | None:
    """A message of no known format, if the report seems to be about an error and shows none."""
    if source is parts.screenshots or category == "error" or max(parts.title.rank, source.rank) > Rank.NAMED:
        return None
    if category == "symptom":
        is_expected = prose.tells_of_failure(parts.title.words)
    else:
        is_expected = category in _FAILURES or (is_trouble and prose.tells_of_failure(parts.words))
    if is_expected and (error := _likeliest_message(parts, category)):
        return error
    return failed_statement(source.orphan_frames, source.lines)


def _likeliest_message(parts: Parts, category: Category) -> Error | None:
    return find_unmarked_error(
        parts.body.lines + parts.comments.lines + parts.title.lines,
        english_is_output="zh" in (parts.language, prose.language_of(parts.title.words, "")),
        # A warning is seldom the error, if that may be in a picture.
        trusts_warnings=category == "untold",
    )


def _of_this_run(part: Part, source: Part) -> list[Line]:
    """A part's lines. If it has an error of its own, that is another run, whose log says nothing about this one."""
    if part is not source and part.rank >= Rank.SECONDARY:
        return _without_logs(part.lines)
    return part.lines


def _without_logs(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.role != "log" and not line.in_error]
