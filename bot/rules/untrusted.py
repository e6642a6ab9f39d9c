"""The limits on rules that a repository brings to a shared server. Within them no rule can use much time or memory."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from jinja2 import TemplateSyntaxError, nodes
from pydantic import BaseModel

from bot.rules.model import Condition, RulePattern, Step, Text
from bot.rules.problems import RuleProblem
from bot.rules.templating import FUNCTIONS, SANDBOX

FOLDER = ".github/paddle-triage"
MOST_FILES = 50
LARGEST_FILE = 16 << 10
_MOST_PATTERNS = 20
_LARGEST_PROGRAM = 3000
_LONGEST_TEXT = 1000
_MOST_PRINTED = 20
# Nothing here can loop, or make a value much larger than those it is given.
_SYNTAX = (
    *(nodes.Output, nodes.TemplateData, nodes.If, nodes.CondExpr, nodes.Name, nodes.Const, nodes.List, nodes.Tuple),
    *(nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.Test, nodes.Getitem, nodes.Getattr),
    *(nodes.Neg, nodes.Sub, nodes.Div, nodes.FloorDiv),
)
_FILTERS = ("default", "float", "int", "length", "lower", "trim", "upper")


def folder_problem(sizes: Mapping[Path, int], folder: Path) -> RuleProblem | None:
    """Why a folder whose rule files have these sizes is refused whole, before any is read."""
    if len(sizes) > MOST_FILES:
        return RuleProblem(folder, "", f"has over {MOST_FILES} rule files")
    for path, size in sizes.items():
        if size > LARGEST_FILE:
            return RuleProblem(path, "", f"is over {LARGEST_FILE >> 10} KiB")
    return None


def limit_problems(path: Path, rule: BaseModel) -> Iterator[RuleProblem]:
    parts = list(_parts(rule, ""))
    patterns = [part for _, part in parts if isinstance(part, RulePattern)]
    if len(patterns) > _MOST_PATTERNS:
        yield RuleProblem(path, "", f"has over {_MOST_PATTERNS} patterns")
    elif sum(pattern.regex.programsize for pattern in patterns) > _LARGEST_PROGRAM:
        yield RuleProblem(path, "", "its patterns are too large: use fewer or smaller repeats such as {0,200}")
    for field, part in parts:
        for name, template in _templates(part):
            if problem := _template_problem(template):
                yield RuleProblem(path, f"{field}.{name}".removeprefix("."), problem)


def _parts(value: object, field: str) -> Iterator[tuple[str, object]]:
    """A value and all that it contains, each with its field's name."""
    yield field, value
    if isinstance(value, BaseModel):
        for name in type(value).model_fields:
            yield from _parts(getattr(value, name), f"{field}.{name}")
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _parts(item, f"{field}[{index}]")


def _templates(part: object) -> Iterator[tuple[str, str]]:
    if isinstance(part, Text):
        yield "zh", part.zh
    if isinstance(part, Text) and part.en != part.zh:
        yield "en", part.en
    if isinstance(part, Step):
        yield from (("install", requirement) for requirement in part.install)
    if isinstance(part, Condition) and part.test:
        yield "test", f"{{{{ {part.test} }}}}"


def _template_problem(template: str) -> str | None:
    if len(template) > _LONGEST_TEXT:
        return f"is over {_LONGEST_TEXT} characters"
    if "<!--" in template:
        return "may not hold an HTML comment"
    if template.count("{{") > _MOST_PRINTED:
        return f"prints over {_MOST_PRINTED} values"
    try:
        tree = SANDBOX.parse(template)
    except TemplateSyntaxError as error:
        return f"broken template: {error.message}"
    except RecursionError:
        return "is nested too deeply"
    for node in tree.find_all(nodes.Node):
        if not _is_allowed(node):
            return f"a repository's rule may use values, `if` and comparisons, but no {_described(node)}"
    return None


def _is_allowed(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Filter):
        return node.name in _FILTERS
    if isinstance(node, nodes.Call):
        return isinstance(node.node, nodes.Name) and node.node.name in FUNCTIONS
    return isinstance(node, _SYNTAX)


def _described(node: nodes.Node) -> str:
    if isinstance(node, nodes.Filter):
        return f"filter `{node.name}`"
    if isinstance(node, nodes.BinExpr):
        return f"`{node.operator}`"
    return f"`{type(node).__name__.lower()}`"
