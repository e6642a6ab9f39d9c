"""Tell an issue form's own wording from what the reporter wrote into it."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from bot.patterns import Scanner, any_of, contains, pattern, replace_all
from bot.report import data
from bot.report.text.cleanup import clean, clip

_BULLET = r"^[\s#>*+-]*(?:\[[ xX]\] )?(?:\w[.)）] ?)?[\s*]*"
_INTRODUCES_EXAMPLE = r"(?i)\be\.?g\b\.?|for example|such as|例如|比如|如"
# What the form suggests for a field follows a colon, or a bracket or a comma that introduces an example.
_LABEL_END = rf"[:：]\**(?:\s|$|[^/])|[(（\[,，]\s*(?:{_INTRODUCES_EXAMPLE})"
_BETWEEN_EXAMPLES = r"[,，、;；]| / |\s{2,}"
_NAMES_A_FACT = r"(?i)(?:版本|version|cuda|python|gpu).{0,6}$"
_SHORTEST_LINE = 4
_SHORTEST_SENTENCE = 24  # bytes
_LONGEST_LABEL = 60
_MOST_FIELDS = 500


class _Field(NamedTuple):
    """One line of a form: a label, and the instruction or example after it. Either may be empty."""

    label: str
    hint: str


@cache
def _prompts() -> Scanner:
    """The instructions of Paddle's forms, each named by its own pattern."""
    forms = data.forms()
    return Scanner({source: f"(?i){source}" for source in (*forms.questions, *forms.prompts)})


@cache
def _labels() -> str:
    return "(?i)" + any_of(data.forms().labels)


class Form:
    """The wording of Paddle's forms, and of a repository's own templates, each as the Markdown of a new issue."""

    def __init__(self, templates: tuple[str, ...] = ()) -> None:
        fields = list(dict.fromkeys(field for template in templates for field in _fields(template)))
        # The longest first, since one label may begin another.
        self._fields = sorted(fields[:_MOST_FIELDS], key=lambda field: (-len(field.label), -len(field.hint)))
        self._openings = tuple(field.label or field.hint for field in self._fields)

    def remove_from(self, text: str) -> tuple[str, str]:
        """A line without the form's instructions and examples, and the same without its labels too."""
        found = _prompts().names(text)
        questions = data.forms().questions
        for source in found:
            if source in questions:
                text = replace_all(source, text, questions[source])
        text, own_label = self._without_own_hint(text)
        for source in found:
            if source not in questions:
                text = replace_all(_prompts().sources[source], text)
        return text, replace_all(_labels(), text.replace(own_label, "", 1))

    def _without_own_hint(self, text: str) -> tuple[str, str]:
        """A line without what the repository's templates suggest there, and its label."""
        if not self._fields:
            return text, ""
        line = replace_all(_BULLET, text)
        if not line.startswith(self._openings):
            return text, ""
        fields = [field for field in self._fields if line.startswith(field.label or field.hint)]
        if any(_is_unanswered(field, line) for field in fields):
            return "", ""
        for field in fields:
            if _is_left_in(field, line):
                return text.replace(field.hint, "", 1), field.label
        return _without_examples_left(text, fields[0].hint), fields[0].label


PADDLE_FORMS = Form()


@lru_cache(64)
def form_of(templates: tuple[str, ...]) -> Form:
    return Form(templates)


def _fields(template: str) -> Iterator[_Field]:
    text, _ = clean(clip(template)[0])
    for raw in text.split("\n"):
        line = replace_all(_BULLET, raw).rstrip()
        if len(line) < _SHORTEST_LINE and line.isascii():
            continue
        end = pattern(_LABEL_END).search(line[:_LONGEST_LABEL])
        if end:
            # A colon belongs to the label, and a bracket to the hint.
            split = end.start() + 1 if end[0][0] in ":：" else end.start()
            yield _Field(line[:split], line[split:].lstrip("* "))
        elif raw.lstrip().startswith("#") or contains(_NAMES_A_FACT, line):
            yield _Field(line, "")
        else:
            yield _Field("", line)


def _is_unanswered(field: _Field, line: str) -> bool:
    """Whether the line is the form's alone. A short label, or one that names a fact, may have its answer below."""
    if line.removeprefix(field.label).strip("* ") != field.hint:
        return False
    return len(field.label.encode()) >= _SHORTEST_SENTENCE and not contains(_NAMES_A_FACT, field.label)


def _is_left_in(field: _Field, line: str) -> bool:
    """Whether a field's hint stands untouched. A short one may also begin an answer, as "2.6" begins "2.6.1"."""
    if not field.hint:
        return False
    if line.removeprefix(field.label).strip("* ") == field.hint:
        return True
    _, hint, after = line.partition(field.hint)
    is_sentence = len(hint.encode()) >= _SHORTEST_SENTENCE or contains(_INTRODUCES_EXAMPLE, hint)
    return is_sentence and not contains(r"^\.?\d", after)


def _without_examples_left(text: str, hint: str) -> str:
    """A line whose hint was edited, without the examples that still stand as the form introduced them."""
    introduction = pattern(_INTRODUCES_EXAMPLE).search(hint)
    if introduction is None:
        return text
    between = pattern(_BETWEEN_EXAMPLES).search(hint[introduction.end() :])
    if between is None:
        return text
    # With the separator gone too, the reporter chose the first example by deleting the others.
    return text.replace(hint[: introduction.end() + between.end()], "", 1)
