"""Tell what a report that shows no error is about, from the reporter's words and where their pictures stand."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bot.patterns import any_of, contains, replace_all
from bot.report import prose
from bot.report.model import Category
from bot.report.parts import Parts
from bot.report.words import load_words

_WORDS = load_words("reading/categories.toml")
_FORM_WORDING = any_of([_WORDS["instruction"], _WORDS["label"]])
_MOST_LINES = 400
# In a longer text with no picture, a failure that the title leaves out is an aside.
_LONGEST_PLAIN_COMPLAINT = 120
_FEWEST_LINES_OF_OUTPUT = 3
_WILL_NOT = r"无法|不能|没法|(?i:can ?not|can't|unable to)"


def category_without_error(parts: Parts) -> Category:
    """The title says what an issue is about. The body decides only where the title leaves that open."""
    told = IssueProse(parts)
    if told.is_about_something_else():
        return "other"
    if told.is_symptom():
        return "symptom"
    if told.is_failure():
        return told.where_the_error_is()
    if contains(_WORDS["request"], told.title):
        return "other"
    if not told.title_asks and told.tells_of_symptom:
        return "symptom"
    return "question" if _asks(told.text) else "other"


def _asks(text: str) -> bool:
    return prose.is_question(text) or contains(_WORDS["asking"], text)


def _introduces_error(line: str) -> bool:
    # People put any picture under a form's heading for screenshots of the error.
    is_heading = contains(_WORDS["label"], line) and not line.endswith((":", "："))
    if is_heading or contains(_WORDS["instruction"], line):
        return False
    return prose.tells_of_failure(line[-60:])


@dataclass(frozen=True)
class IssueProse:
    """What the reporter says in the title, and in the body and their comments."""

    parts: Parts

    @property
    def title(self) -> str:
        return self.parts.title.words

    @cached_property
    def body(self) -> str:
        lines = f"{self.parts.body.words}\n{self.parts.comments.words}".split("\n")[:_MOST_LINES]
        return "\n".join(line for line in lines if not contains(_FORM_WORDING, line))

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}"

    @property
    def has_attachments(self) -> bool:
        return self.parts.body.has_attachments or self.parts.comments.has_attachments

    @cached_property
    def title_asks(self) -> bool:
        return prose.asks_how(self.title)

    @cached_property
    def points_at_error(self) -> bool:
        """Whether a picture or a file follows words such as "the error is"."""
        for line, following in pairwise(self.parts.body.lines + self.parts.comments.lines):
            if following.stands_for == "attachment" and _introduces_error(line.words):
                return True
        return False

    @property
    def tells_of_fix(self) -> bool:
        return contains(_WORDS["own_fix"], self.text)

    @property
    def tells_of_symptom(self) -> bool:
        return contains(_WORDS["symptom"], self.body)

    def is_about_something_else(self) -> bool:
        if contains(_WORDS["dead_link"], self.title) or contains(_WORDS["tasks"], self.body):
            return True
        # "An error in the docs" is a mistake, but "the tutorial will not start" is a failure.
        return prose.is_about_docs(self.title) and not prose.tells_of_failure(replace_all("(?i)error", self.title))

    def is_symptom(self) -> bool:
        if contains(_WORDS["symptom"], self.title) and not self._title_names_an_error():
            return True
        text = self.text
        is_silent = contains(_WORDS["no_message"], text) and not self.has_attachments
        return is_silent and prose.tells_of_trouble(text)

    def _title_names_an_error(self) -> bool:
        """Whether the title tells of more than "will not run", which a hang explains too."""
        return prose.tells_of_failure(replace_all(_WILL_NOT, self.title))

    def is_failure(self) -> bool:
        if self.parts.body.orphan_frames or prose.tells_of_failure(self.title) or self.points_at_error:
            return True
        if self.title_asks:
            return False
        if self.parts.title.errors:
            return True
        if self.has_attachments:
            return self._hints_at_pictured_error()
        if self.title and (len(self.body) > _LONGEST_PLAIN_COMPLAINT or prose.asks_how(self.body)):
            return False
        return prose.tells_of_failure(self.body) and not self.tells_of_symptom

    def _hints_at_pictured_error(self) -> bool:
        if contains(_WORDS["pictured_failure"], self.title):
            return True
        if self.tells_of_symptom:
            return False
        if prose.tells_of_trouble(self.title) or prose.tells_of_failure(self.body):
            return True
        is_plain = len(self.body) <= _LONGEST_PLAIN_COMPLAINT
        return bool(self.parts.body.errors) or (is_plain and contains(_WORDS["pictured_failure"], self.body))

    def where_the_error_is(self) -> Category:
        """The category of a failure."""
        if self.has_attachments:
            return "picture"
        if self.parts.body.orphan_frames:
            return "untold"
        if self.tells_of_fix:
            return "other"
        # The reporter pasted what the program printed, and it names no error: there is no more to ask for.
        printed = sum(line.role == "log" for line in self.parts.body.lines)
        return "symptom" if printed >= _FEWEST_LINES_OF_OUTPUT else "untold"
