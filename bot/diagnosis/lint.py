"""Find the faults in a rule that its format alone does not show."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jinja2 import TemplateSyntaxError
from pydantic import ValidationError

from bot.diagnosis.conditions import VALUE_NAMES
from bot.diagnosis.problems import RuleProblem, faults_of
from bot.diagnosis.rules import PATTERN_KEYS, Cause, Condition, Family, Step, Text, rule_pattern
from bot.diagnosis.templating import FUNCTIONS, names_in
from bot.patterns import pattern, replace_all


def lint(path: Path, rule: Family | Cause, family: Family) -> Iterator[RuleProblem]:
    """Patterns that do not compile, broken templates and tests, and names that stand for nothing."""
    try:
        type(rule).model_validate(rule.model_dump(exclude_unset=True))
    except ValidationError as error:
        yield from faults_of(path, error)
        return
    known = {*VALUE_NAMES, *FUNCTIONS, *family.tables, *rule.tables, *_captured(family.when), *_captured(rule.when)}
    problems = [*_test_problems("when", rule.when, known), *_test_problems("unless", rule.unless, known)]
    for field, text in _texts(rule):
        names = known
        if isinstance(text, Step):
            names = known | _captured(text.when)
            problems += _test_problems(f"{field}.when", (*text.when, *text.unless), names)
        for language, source in (("en", text.en), ("zh", text.zh)):
            problems.append((f"{field}.{language}", _problem(source, names) or _quoted_twice(source)))
    if isinstance(rule, Cause):
        unknown = sorted(set(rule.hides) - {check.id for check in family.checks})
        problems += [("hides", f"the family has no check `{name}`") for name in unknown]
    yield from (RuleProblem(path, field, problem) for field, problem in problems if problem)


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
                names |= set(pattern(rule_pattern(source)).groupindex)
            except ValueError:
                continue  # reported for the file that holds it
    return names


def _test_problems(field: str, conditions: Iterable[Condition], known: set[str]) -> Iterator[tuple[str, str | None]]:
    for index, outer in enumerate(conditions):
        for test in (inner.test for inner in outer.walk() if inner.test):
            yield f"{field}[{index}].test", _problem(f"{{{{ {test} }}}}", known | _captured([outer]))


def _problem(template: str, known: set[str]) -> str | None:
    try:
        unknown = sorted(names_in(template) - known)
    except TemplateSyntaxError as error:
        return f"broken template: {error.message}"
    return f"`{unknown[0]}` is neither a fact, a table nor a captured group" if unknown else None


def _quoted_twice(template: str) -> str | None:
    """Inside backticks, the code span around a value would end the outer one and set the value free."""
    branches_apart = replace_all(r"(?s)\{%\W*el(?:se|if).*?%\}", template, " ")
    outside_tags = replace_all(r"(?s)\{\{.*?\}\}", replace_all(r"(?s)\{%.*?%\}", branches_apart), "\0")
    if any("\0" in span for span in outside_tags.split("`")[1::2]) or "`\0" in outside_tags or "\0`" in outside_tags:
        return "`{{ }}` prints code of its own, so it cannot stand between or next to backticks"
    return "two `{{ }}` need a space or a word between them" if "\0\0" in outside_tags else None
