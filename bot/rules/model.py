"""The format of a rule file. docs/rules.md explains each key."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    ValidationInfo,
    field_validator,
    model_validator,
)

from bot.base import Frozen
from bot.patterns import Pattern, compile_pattern, contains, encodable
from bot.report.model import Architecture, Build, Cards, Device, Product, Role, System

Evidence = Literal["reproduced", "confirmed", "documented", "inferred"]
Trigger = Literal["error", "symptom", "facts"]
Askable = Literal[
    "paddle_version", "cuda_version", "cudnn_version", "python_version", "gpu_model", "driver_version", "os"
]

PATTERN_KEYS = (
    "error",
    "exception",
    "operator",
    "gpu",
    "suite",
    "frames",
    "log",
    "prose",
    "text",
    "mentions",
    "denied",
)
# The keys that choose among a fact's values, and each one's field of the environment.
CHOICE_KEYS = {
    "os": "os",
    "cards": "cards",
    "architecture": "architecture",
    "device": "device",
    "product": "product",
    "build": "paddle_build",
}
VERSION_KEYS = ("paddle", "cuda", "cudnn", "python", "driver_cuda", "wheel_cuda", "capability", "suite_version")
_KEYS_IN_ORDER = (*CHOICE_KEYS, *VERSION_KEYS, "packages", *PATTERN_KEYS, "situation")
_ID = r"^[a-z0-9]+(-[a-z0-9]+)*$"
_LONGEST_ID = 60


class RulePattern(str):
    """A pattern in a rule. It is compiled when first used, since one report meets few of them, and then kept."""

    @property
    def with_flags(self) -> str:
        """Rules ignore letter case, and `^` and `$` stand for the ends of a line."""
        return f"(?im){self}"

    @cached_property
    def regex(self) -> Pattern:
        return compile_pattern(self.with_flags)

    def group_names(self) -> set[str]:
        return set(self.regex.groupindex) if "<" in self else set()


# A validation context for our own rules, whose patterns `Catalog.verify` checks, so that start-up need not.
TRUSTED = {"trusted": True}


def _valid_pattern(source: str, info: ValidationInfo) -> RulePattern:
    rule_pattern = RulePattern(source)
    if info.context != TRUSTED and rule_pattern.regex.search(""):
        raise ValueError("the pattern matches an empty text, so it would match every report")
    return rule_pattern


def _valid_range(source: str) -> str:
    SpecifierSet(source)
    return source


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed)]
Patterns = OneOrMore[
    Annotated[RulePattern, GetPydanticSchema(lambda _, schema_of: schema_of(str)), AfterValidator(_valid_pattern)]
]
Range = Annotated[str, Field(min_length=1), AfterValidator(_valid_range)]
PackageName = Annotated[str, AfterValidator(lambda name: canonicalize_name(name, validate=True))]
Id = Annotated[str, Field(pattern=_ID, max_length=_LONGEST_ID)]
Url = Annotated[str, Field(pattern=r"^https?://[^\s<>()]+$")]


def is_id(name: str) -> bool:
    return len(name) <= _LONGEST_ID and contains(_ID, encodable(name))


class Condition(Frozen):
    """A test of a report. All its keys must hold; a list is a choice, and a fact that the report lacks fails."""

    error: Patterns = ()
    exception: Patterns = ()
    operator: Patterns = ()
    frames: Patterns = ()
    log: Patterns = ()
    prose: Patterns = ()
    text: Patterns = ()
    mentions: Patterns = ()
    denied: Patterns = ()
    gpu: Patterns = ()
    suite: Patterns = ()
    os: OneOrMore[System] = ()
    cards: OneOrMore[Cards] = ()
    architecture: OneOrMore[Architecture] = ()
    device: OneOrMore[Device] = ()
    product: OneOrMore[Product] = ()
    build: OneOrMore[Build] = ()
    packages: dict[PackageName, Range] = Field(default_factory=dict, min_length=1)
    paddle: Range | None = None
    cuda: Range | None = None
    cudnn: Range | None = None
    python: Range | None = None
    driver_cuda: Range | None = None
    wheel_cuda: Range | None = None
    capability: Range | None = None
    suite_version: Range | None = None
    situation: OneOrMore[Id] = ()
    test: str | None = None
    all: OneOrMore["Condition"] = ()
    unless: OneOrMore["Condition"] = ()

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("a condition needs at least one key")
        return self

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The keys that test the report itself and that it has, the quickest first."""
        return tuple(key for key in _KEYS_IN_ORDER if getattr(self, key))

    @property
    def has_words(self) -> bool:
        """Whether it looks for something in the report's text."""
        return bool(self.prose or self.log or self.text)

    def walk(self) -> Iterator["Condition"]:
        """This condition and all that it contains."""
        yield self
        for inner in (*self.all, *self.unless):
            yield from inner.walk()


class Text(Frozen):
    """One thing said in both languages, as jinja2 templates of Markdown. The Chinese stands in for absent English."""

    en: str = Field(min_length=1)
    zh: str = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _chinese_alone(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("zh") and fields.get("en", "") == "":
            return fields | {"en": fields["zh"]}
        return fields


class Step(Text):
    """One piece of advice, and the reports that it suits."""

    when: OneOrMore[Condition] = ()
    unless: OneOrMore[Condition] = ()
    # Who can take it. Empty for anyone.
    audience: OneOrMore[Role] = ()
    tried: Patterns = ()
    done: Patterns = ()
    install: OneOrMore[str] = ()
    # It has no effect. Stored rules may have it.
    despite: OneOrMore[Id] = ()


class Check(Step):
    """Advice for a whole family."""

    id: Id
    unfold: bool = False


class KnownBug(Frozen):
    """A fault in Paddle or one of its suites."""

    project: str = "Paddle"
    affects: Text
    works: str | None = None
    issue: Url


class Examples(Frozen):
    """Texts of reports that must, and must not, get this rule."""

    match: tuple[str, ...] = Field(min_length=1)
    no_match: tuple[str, ...] = Field(min_length=1)


class Rule(Frozen):
    """What families and causes share."""

    when: OneOrMore[Condition] = Field(min_length=1)
    unless: OneOrMore[Condition] = ()
    priority: int = 0
    asks: tuple[Askable, ...] = ()
    tables: dict[str, dict[str, str]] = Field(default_factory=dict)
    sources: tuple[Url, ...] = ()
    examples: Examples


class Family(Rule):
    """A kind of error or symptom: a folder's `family.toml`."""

    title: Text
    fires_on: Trigger = "error"
    checks: tuple[Check, ...] = Field(default=(), validate_default=True)

    @field_validator("checks")
    @classmethod
    def _an_error_has_checks(cls, checks: tuple[Check, ...], info: ValidationInfo) -> tuple[Check, ...]:
        if not checks and info.data.get("fires_on") == "error":
            raise ValueError("the family of an error needs at least one check")
        return checks

    @model_validator(mode="after")
    def _conditions_suit_the_trigger(self) -> Self:
        has_error = [bool(condition.error) for condition in self.when]
        if self.fires_on == "error" and not all(has_error):
            raise ValueError("each `when` of a family needs an `error` pattern")
        if self.fires_on != "error" and any(has_error):
            raise ValueError(f'with `fires_on = "{self.fires_on}"`, no `when` may have an `error` pattern')
        if self.fires_on == "symptom" and not all(condition.has_words for condition in self.when):
            raise ValueError("each `when` of a symptom needs the words or the log line that tell of it")
        return self

    @model_validator(mode="after")
    def _has_unique_checks(self) -> Self:
        if len({check.id for check in self.checks}) < len(self.checks):
            raise ValueError("two checks have the same id")
        return self


class Extension(Frozen):
    """A `family.toml` that adds conditions to the family of that name, in place of replacing it."""

    extends: Literal[True]
    when: OneOrMore[Condition] = Field(min_length=1)
    examples: Examples

    def over(self, family: Family) -> Family:
        """Raises ValidationError if a condition does not suit the family."""
        examples = Examples(
            match=(*self.examples.match, *family.examples.match),
            no_match=(*self.examples.no_match, *family.examples.no_match),
        )
        fields = {name: getattr(family, name) for name in family.model_fields_set}
        return Family.model_validate(fields | {"when": (*self.when, *family.when), "examples": examples})


class Cause(Rule):
    """One reason for a family's error: any other file in its folder."""

    evidence: Evidence
    summary: str = Field(min_length=1)
    cause: Text
    steps: tuple[Step, ...] = Field(min_length=1)
    known_bug: KnownBug | None = None
    hides: tuple[Id, ...] = ()

    @model_validator(mode="after")
    def _has_sources(self) -> Self:
        if self.evidence in ("confirmed", "documented") and not self.sources:
            raise ValueError(f"evidence `{self.evidence}` needs `sources`")
        return self
