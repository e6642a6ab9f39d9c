"""What kind of issue this is: a request, a report of trouble, or something else."""

from bot.report import prose
from bot.report.errors.finder import Error
from bot.report.errors.formats import Rank
from bot.report.parts import Part, Parts


def is_request(parts: Parts) -> bool:
    """Whether the issue asks for a feature, announces something or lists tasks."""
    if prose.is_request(parts.title.text, parts.body.text):
        return True
    if not any(line.section == "request" for line in parts.body.lines):
        return False
    if prose.is_wish(parts.words):
        return True
    # People also report failures on the form for requests.
    return not (prose.tells_of_trouble(parts.words) and any(map(_is_pasted, parts.body.errors)))


def is_trouble(title: Part, source: Part, words: str) -> bool:
    """Whether something went wrong, by the errors in `source` and the reporter's words."""
    errors = source.errors + title.errors
    # An error's name in a sentence may be the subject of a question; a pasted one is a failure.
    if source.orphan_frames or any(map(_is_pasted, errors)):
        return True
    if prose.is_about_docs(title.text):
        return False
    if prose.tells_of_trouble(words):
        return True
    sentences = (error.line.text for error in errors if error.line.role == "prose")
    return not all(map(prose.is_question, sentences))


def began_as_question(parts: Parts) -> bool:
    """Whether title and body are a question or a complaint, which an error in a later comment does not change."""
    words = f"{parts.title.words}\n{parts.body.words}"
    if parts.body.images or is_trouble(parts.title, parts.body, words):
        return False
    return prose.is_question(words) or prose.is_complaint(words)


def _is_pasted(error: Error) -> bool:
    if error.rank == Rank.RAISED or error.frames:
        return True
    if error.line.text.endswith(("?", "？")):
        return False
    return error.line.in_error and error.rank >= Rank.NOTICE
