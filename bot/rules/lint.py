"""Find the problems in a rule that its format alone does not show."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jinja2 import TemplateSyntaxError
from packaging.requirements import InvalidRequirement, Requirement
from pydantic import ValidationError

from bot.patterns import replace_all
from bot.rules.conditions import VALUE_NAMES
from bot.rules.model import PATTERN_KEYS, Cause, Condition, Family, Step, Text
from bot.rules.problems import RuleProblem, problems_of
from bot.rules.situations import situations
from bot.rules.templating import FUNCTIONS, names_in

# Stands for a `{{ }}` in a template.
_VALUE = "\0"


def lint(path: Path, rule: Family | Cause, family: Family) -> Iterator[RuleProblem]:
    """The problems of one rule: bad patterns, broken templates and tests, and names that stand for nothing."""
    try:
        # On a copy, so that a server keeps compiled only the patterns that it uses.
        type(rule).model_validate(rule.model_dump(exclude_unset=True))
    except ValidationError as error:
        yield from problems_of(path, error)
        return
    known = {*VALUE_NAMES, *FUNCTIONS, *family.tables, *rule.tables, *_captured(family.when), *_captured(rule.when)}
    problems = [*_condition_problems("when", rule.when, known), *_condition_problems("unless", rule.unless, known)]
    for field, text in _texts(rule):
        problems += _text_problems(field, text, known)
    if isinstance(rule, Cause):
        unknown = sorted(set(rule.hides) - {check.id for check in family.checks})
        problems += [("hides", f"the family has no check `{name}`") for name in unknown]
    yield from (RuleProblem(path, field, problem) for field, problem in problems if problem)


def _text_problems(field: str, text: Text, known: set[str]) -> Iterator[tuple[str, str | None]]:
    if isinstance(text, Step):
        known = known | _captured(text.when)
        yield from _condition_problems(f"{field}.when", (*text.when, *text.unless), known)
        for source in text.install:
            yield f"{field}.install", _template_problem(source, known) or _requirement_problem(source)
        if text.install:
            known = known | {"release"}
    for language, source in (("en", text.en), ("zh", text.zh)):
        yield f"{field}.{language}", _template_problem(source, known) or _quoting_problem(source)


def _requirement_problem(template: str) -> str | None:
    try:
        requirement = Requirement(replace_all(r"\{\{.*?\}\}", template, "1"))
    except InvalidRequirement:
        return f"`{template}` is not a requirement such as `numpy<2`"
    return "takes a package and a range, with no address or marker" if requirement.url or requirement.marker else None


def _texts(rule: Family | Cause) -> Iterator[tuple[str, Text]]:
    if isinstance(rule, Family):
        yield "title", rule.title
        yield from ((f"checks[{index}]", check) for index, check in enumerate(rule.checks))
    else:
        yield "cause", rule.cause
        yield from ((f"steps[{index}]", step) for index, step in enumerate(rule.steps))


def _captured(conditions: Iterable[Condition]) -> set[str]:
    names: set[str] = set()
    for condition in (inner for outer in conditions for inner in outer.walk()):
        for source in (source for key in PATTERN_KEYS for source in getattr(condition, key)):
            try:
                names |= source.group_names()
            except ValueError:
                continue  # reported for the file that holds it
    return names


def _condition_problems(
    field: str, conditions: Iterable[Condition], known: set[str]
) -> Iterator[tuple[str, str | None]]:
    for index, outer in enumerate(conditions):
        for test in (inner.test for inner in outer.walk() if inner.test):
            yield f"{field}[{index}].test", _template_problem(f"{{{{ {test} }}}}", known | _captured([outer]))
        named = [name for inner in outer.walk() for name in inner.situation]
        yield f"{field}[{index}].situation", _situation_problem(named)


def _situation_problem(names: Iterable[str]) -> str | None:
    for name in names:
        if name not in situations():
            return f"no situation is called `{name}`; there are {', '.join(situations())}"
    return None


def _template_problem(template: str, known: set[str]) -> str | None:
    try:
        unknown = sorted(names_in(template) - known)
    except TemplateSyntaxError as error:
        return f"broken template: {error.message}"
    return f"`{unknown[0]}` is neither a fact, a table nor a captured group" if unknown else None


def _quoting_problem(template: str) -> str | None:
    """A misplaced `{{ }}`. Inside backticks, the value's own code span would end the outer one and set it free."""
    branches_apart = replace_all(r"(?s)\{%\W*el(?:se|if).*?%\}", template, " ")
    without_tags = replace_all(r"(?s)\{%.*?%\}", branches_apart)
    skeleton = replace_all(r"(?s)\{\{.*?\}\}", without_tags, _VALUE)
    is_between = any(_VALUE in span for span in skeleton.split("`")[1::2])
    if is_between or f"`{_VALUE}" in skeleton or f"{_VALUE}`" in skeleton:
        return "`{{ }}` prints code of its own, so it cannot stand between or next to backticks"
    if _VALUE * 2 in skeleton:
        return "two `{{ }}` need a space or a word between them"
    return None
