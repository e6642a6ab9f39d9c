"""The sandbox in which rules' texts and tests run."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache

from jinja2 import Template, TemplateRuntimeError, Undefined, UndefinedError, meta
from jinja2.environment import TemplateExpression
from jinja2.sandbox import ImmutableSandboxedEnvironment
from packaging.requirements import Requirement
from packaging.version import Version

from bot.diagnosis.escaping import inert_code
from bot.diagnosis.versions.packages import series_pythons
from bot.patterns import pattern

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

# Quoting whatever is printed means that no rule can let a reporter's text through by mistake.
_SANDBOX = ImmutableSandboxedEnvironment(undefined=Absent, finalize=lambda value: inert_code(str(value)))
_SANDBOX.globals = dict(FUNCTIONS)
# A requirement ends up in a command, so all that it may print is a version.
_REQUIREMENTS = _SANDBOX.overlay(finalize=lambda value: Version(str(value)))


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
def _template(source: str) -> Template:
    return _SANDBOX.from_string(source)


@lru_cache(_MOST_COMPILED)
def _requirement_template(source: str) -> Template:
    return _REQUIREMENTS.from_string(source)


@lru_cache(_MOST_COMPILED)
def _expression(source: str) -> TemplateExpression:
    return _SANDBOX.compile_expression(source)


def _for(source: str, values: Values) -> Values:
    """The values with each Deferred worked out, if this template names it."""
    found = dict(values)
    for name, value in values.items():
        if isinstance(value, Deferred):
            found[name] = value.result if name in source else None
    return {name: value for name, value in found.items() if value is not None}


def render(source: str, values: Values) -> str | None:
    """A rule's text, or None if it needs a value that this report does not have."""
    if "{" not in source:
        return source.strip()
    with _contained(source):
        return _template(source).render(_for(source, values)).strip()
    return None


def render_requirement(source: str, values: Values) -> Requirement | None:
    """One requirement of a step's `install`, or None if it needs a value that this report does not have."""
    with _contained(source):
        return Requirement(_requirement_template(source).render(_for(source, values)) if "{" in source else source)
    return None


def passes(test: str, values: Values) -> bool:
    with _contained(test):
        return bool(_expression(test)(_for(test, values)))
    return False


def names_in(source: str) -> set[str]:
    """The values that a template uses. Raises jinja2's TemplateSyntaxError if it is broken."""
    return meta.find_undeclared_variables(_SANDBOX.parse(source)) if "{" in source else set()
