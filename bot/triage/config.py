"""A repository's own settings, in `.github/paddle-triage.toml`."""

import io
import json
import unicodedata
from collections.abc import Iterator
from typing import Literal

import rtoml
from pydantic import Field, StrictBool, ValidationError, field_validator

from bot.base import Frozen
from bot.diagnosis.model import DEFAULT_LABEL_PREFIX, FIXED_LABELS, NEEDS_HUMAN, NEEDS_INFO, FooterLink, Options
from bot.github.refs import Mode, RepositoryName
from bot.history.docs.paths import DocsPaths
from bot.patterns import contains, encodable, replace_all
from bot.rules.catalog import Catalog
from bot.validation import FieldProblem, field_problems, suggestion

PATH = ".github/paddle-triage.toml"
_LONGEST_LABEL = 50  # GitHub's limit
LARGEST_FILE = 64 << 10
_MOST_SIBLINGS = 5
_LIVE_MODE = r"""(?m)^\s*mode\s*=\s*["'](?:reply|labels|command)["']"""
_PADDLE_BOT_PREFIXES = ("type/", "status/")
_PADDLE_BOT_WARNING = "Paddle's own bot closes and reopens issues on `type/` and `status/` labels"
# For a value of the wrong shape, where pydantic's own words would not help.
_EXPECTED = {
    "general_checks": 'true, false or "all"',
    "related_repositories": f'a list of up to {_MOST_SIBLINGS} names, such as ["PaddlePaddle/PaddleX"]',
    "docs": 'a list of files, folders or patterns, such as ["docs", "README*.md"]',
    "skip_docs": 'a list of files, folders or patterns, such as ["docs/legacy"]',
    "inbox_issue": "an issue's number, such as 12",
    "labels": 'a table of names, such as { needs-info = "waiting for author" }',
    "footer_link": '{ text = "FAQ", url = "https://…" }, with plain text of up to 60 characters',
}


class ConfigError(Exception):
    """The file cannot be used. The text says which key is wrong, and why."""


class Config(Frozen):
    """The file's content. Each field is one of its keys."""

    mode: Mode | None = None
    language: Literal["auto", "zh", "en", "both"] = "auto"
    label_prefix: str = Field(default=DEFAULT_LABEL_PREFIX, min_length=1)
    labels: dict[str, str] = Field(default_factory=dict)
    disabled_rules: tuple[str, ...] = ()
    enabled_rules: tuple[str, ...] = ()
    skip_labels: tuple[str, ...] = ()
    skip_authors: tuple[str, ...] = ()
    screenshots: StrictBool = True
    attachments: StrictBool = True
    # Unset, only a public repository's text is sent to a model.
    model: StrictBool | None = None
    causes: StrictBool = True
    general_checks: StrictBool | Literal["all"] = True
    asks: StrictBool = True
    related: StrictBool = True
    related_repositories: tuple[RepositoryName, ...] = Field(default=(), max_length=_MOST_SIBLINGS)
    docs: tuple[str, ...] = ()
    skip_docs: tuple[str, ...] = ()
    footer_link: FooterLink | None = None
    inbox_issue: int | None = Field(default=None, strict=True, gt=0, lt=1 << 31)

    @field_validator("label_prefix")
    @classmethod
    def _check_prefix(cls, prefix: str) -> str:
        if prefix.lower().startswith(_PADDLE_BOT_PREFIXES):
            raise ValueError(_PADDLE_BOT_WARNING)
        if prefix != prefix.lstrip() or not _is_label_text(prefix):
            raise ValueError("must not start with a space, or hold a comma or a control character")
        return prefix

    @field_validator("labels", mode="before")
    @classmethod
    def _refuse_stray_keys(cls, labels: object) -> object:
        """TOML puts every key below `[labels]` into that table, where `mode = "dry-run"` would be lost."""
        for key, value in labels.items() if isinstance(labels, dict) else ():
            if key.lower() in cls.model_fields or value == "dry-run":
                raise ValueError(f"move {key} above [labels]")
        return labels

    @field_validator("labels")
    @classmethod
    def _check_labels(cls, labels: dict[str, str]) -> dict[str, str]:
        labels = {label_id: name.strip() for label_id, name in labels.items()}
        for label_id, name in labels.items():
            if not 0 < len(name) <= _LONGEST_LABEL or not _is_label_text(name):
                raise ValueError(f"{label_id} needs a name of 1 to {_LONGEST_LABEL} characters, with no comma")
        return labels

    def allows_model(self, *, private: bool) -> bool:
        return not private if self.model is None else self.model

    def options(self) -> Options:
        """What the file changes about a diagnosis."""
        return Options(
            language=None if self.language == "auto" else self.language,
            label_prefix=self.label_prefix,
            label_names=self.labels,
            disabled_rules=frozenset(self.disabled_rules),
            footer_link=self.footer_link,
            withholds_advice=True,
            causes=self.causes,
            general_checks=self.general_checks,
            asks=self.asks,
            links=self.related,
        )

    def docs_paths(self) -> DocsPaths:
        return DocsPaths(include=self.docs, exclude=self.skip_docs)


def parse_config(data: bytes, catalog: Catalog) -> Config:
    try:
        config = Config.model_validate(rtoml.loads(_text_of(data)))
    except rtoml.TomlParsingError as error:
        raise ConfigError(f"is not valid TOML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        problems = field_problems(error, Config.model_fields)
        raise ConfigError("; ".join(dict.fromkeys(map(_in_words, problems)))) from None
    _check_label_names(label_names(config, catalog))
    return config


def may_mean_dry_run(data: bytes) -> bool:
    """Whether a broken file may have been meant to stop all writes. Any doubt says yes."""
    try:
        text = unicodedata.normalize("NFKC", _text_of(data)).lower()
    except ConfigError:
        return True
    return contains(r"dry|mode\b|试运行|模式", replace_all(_LIVE_MODE, encodable(text)))


def _text_of(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise ConfigError(f"is over {LARGEST_FILE >> 10} KiB")
    try:
        # Windows editors write a BOM, UTF-16, or other line ends than TOML allows.
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeError:
        raise ConfigError("is not UTF-8 text: save it with that encoding") from None


def config_warnings(config: Config, catalog: Catalog) -> Iterator[str]:
    """What is probably a mistake in the file, but no reason to stop working."""
    for key, rules in (("disabled_rules", config.disabled_rules), ("enabled_rules", config.enabled_rules)):
        for rule in rules:
            if rule not in catalog.paths:
                yield f"{key}: unknown rule `{rule}`{suggestion(rule, catalog.paths)}"
    known = label_names(config, catalog)
    for label_id, name in config.labels.items():
        if label_id not in known:
            yield f"labels: unknown label `{label_id}`{suggestion(label_id, known)}"
        elif name.lower().startswith(_PADDLE_BOT_PREFIXES):
            yield f"labels: {name!r}: {_PADDLE_BOT_WARNING}"


def label_names(config: Config, catalog: Catalog) -> dict[str, str]:
    options = config.options()
    return {label_id: options.label_name(label_id) for label_id in (*catalog.families, *FIXED_LABELS)}


def _check_label_names(names: dict[str, str]) -> None:
    longest = max(names.values(), key=len)
    if len(longest) > _LONGEST_LABEL:
        raise ConfigError(f"label_prefix: makes {longest!r} longer than GitHub's {_LONGEST_LABEL} characters")
    # These two come and go with the conversation, and would take the other's label with them.
    for waiting in (NEEDS_INFO, NEEDS_HUMAN):
        for other, name in names.items():
            if other != waiting and name.lower() == names[waiting].lower():
                raise ConfigError(f"labels: {waiting} and {other} cannot share the name {name!r}")


def _is_label_text(text: str) -> bool:
    return "," not in text and text.isprintable()


def _in_words(problem: FieldProblem) -> str:
    key = problem.field.partition(".")[0].partition("[")[0]
    # The messages of `_check_labels` and `_refuse_stray_keys` say more than an example would.
    is_own_message = key == "labels" and not problem.message.startswith("should be")
    if key in _EXPECTED and not is_own_message:
        return f"{key}: should be {_EXPECTED[key]}"
    return str(problem)
