"""The sandbox in which rules' texts and tests run."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache

from jinja2 import Template, TemplateRuntimeError, Undefined, UndefinedError, meta
from jinja2.environment import TemplateExpression
from jinja2.sandbox import ImmutableSandboxedEnvironment
from packaging.version import Version

from bot.patterns import pattern
from bot.rules.releases import series_pythons

Values = Mapping[str, object]
# More than our own rules have. Repositories may change theirs without end.
_MOST_COMPILED = 2048


class Deferred:
    """A value that costs too much to work out for the many templates that do not use it. None is absent."""

    def __init__(self, compute: Callable[[], object]) -> None:
        self._compute = compute

    @cached_property
    def result(self) -> object:
        return self._compute()


class Absent(Undefined):
    """A value that the report lacks. It is false and equal to no value, and it cannot be printed."""

    def __str__(self) -> str:
        raise UndefinedError(self._undefined_message)


def _size(text: object) -> float:
    """The bytes in a text such as `1.5GB`."""
    match = pattern(r"(?i)\s*(\d+(?:\.\d+)?(?:e\+?\d+)?)\s*([kmgtpe]?)").match(str(text))
    if match is None:
        raise ValueError("not a size")
    return float(match[1]) * float(1024 ** " kmgtpe".index(match[2].lower() or " "))


FUNCTIONS = {
    "version": lambda text: Version(str(text)),
    "size": _size,
    "pythons": lambda release: series_pythons(Version(str(release))),
}

SANDBOX = ImmutableSandboxedEnvironment(undefined=Absent)
SANDBOX.globals = dict(FUNCTIONS)


class TemplateWarning(UserWarning):
    """A template or a test failed for another reason than an absent value. `rules check` reports it."""


@contextmanager
def _contained(source: str) -> Iterator[None]:
    """Turn a template's failure into a warning, so that an odd captured value costs a step and not the reply."""
    try:
        yield
    except UndefinedError:
        pass
    except (TemplateRuntimeError, ValueError, ArithmeticError, TypeError, LookupError) as error:
        warnings.warn(f"`{source[:80]}` fails with {type(error).__name__}", TemplateWarning, stacklevel=1)


@lru_cache(_MOST_COMPILED)
def _template(source: str, printed: Callable[[str], str]) -> Template:
    return SANDBOX.overlay(finalize=lambda value: printed(str(value))).from_string(source)


@lru_cache(_MOST_COMPILED)
def _expression(source: str) -> TemplateExpression:
    return SANDBOX.compile_expression(source)


def _named_in(source: str, values: Values) -> Values:
    """The values whose names occur in a template, with each Deferred worked out."""
    named = {name: value for name, value in values.items() if name in source}
    results = {name: value.result if isinstance(value, Deferred) else value for name, value in named.items()}
    return {name: value for name, value in results.items() if value is not None}


def render(source: str, values: Values, printed: Callable[[str], str]) -> str | None:
    """A rule's text, or None if it needs a value that this report does not have.

    Each value goes through `printed`, so that no rule can let a reporter's text through by mistake.
    """
    if "{" not in source:
        return source.strip()
    with _contained(source):
        return _template(source, printed).render(_named_in(source, values)).strip()
    return None


def passes(test: str, values: Values) -> bool:
    with _contained(test):
        return bool(_expression(test)(_named_in(test, values)))
    return False


def names_in(source: str) -> set[str]:
    """The values that a template uses. Raises jinja2's TemplateSyntaxError if it is broken."""
    return meta.find_undeclared_variables(SANDBOX.parse(source)) if "{" in source else set()
