"""A repository's own settings, in `.github/paddle-triage.toml`."""

import base64
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Literal

import rtoml
from pydantic import Field, StrictBool, ValidationError, field_validator
from pydantic_core import ErrorDetails

from bot.base import Frozen
from bot.diagnosis.model import DEFAULT_LABEL_PREFIX, FIXED_LABELS, NEEDS_HUMAN, NEEDS_INFO, FooterLink, Options
from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.refs import RepositoryName
from bot.github.settings import Mode
from bot.rules.catalog import Catalog

log = logging.getLogger(__name__)

PATH = ".github/paddle-triage.toml"
_LONGEST_LABEL = 50  # GitHub's limit
_LARGEST_FILE = 64 << 10
_MOST_SIBLINGS = 5
_PADDLE_BOT_PREFIXES = ("type/", "status/")
_PADDLE_BOT_WARNING = "Paddle's own bot closes and reopens issues on `type/` and `status/` labels"
# For a value of the wrong shape, where pydantic's own words would not help.
_EXPECTED = {
    "related_repositories": f'a list of up to {_MOST_SIBLINGS} names, such as ["PaddlePaddle/PaddleX"]',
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
    related: StrictBool = True
    related_repositories: tuple[RepositoryName, ...] = Field(default=(), max_length=_MOST_SIBLINGS)
    footer_link: FooterLink | None = None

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
        if isinstance(labels, dict) and (strays := sorted(labels.keys() & cls.model_fields.keys())):
            raise ValueError(f"move {strays[0]} above [labels]")
        return labels

    @field_validator("labels")
    @classmethod
    def _check_labels(cls, labels: dict[str, str]) -> dict[str, str]:
        labels = {label_id: name.strip() for label_id, name in labels.items()}
        for label_id, name in labels.items():
            if not 0 < len(name) <= _LONGEST_LABEL or not _is_label_text(name):
                raise ValueError(f"{label_id} needs a name of 1 to {_LONGEST_LABEL} characters, with no comma")
        return labels

    def options(self) -> Options:
        """What the file changes about a diagnosis."""
        return Options(
            language=None if self.language == "auto" else self.language,
            label_prefix=self.label_prefix,
            label_names=self.labels,
            disabled_rules=frozenset(self.disabled_rules),
            footer_link=self.footer_link,
        )


@dataclass(frozen=True)
class Policy:
    """What holds in a repository: its rules, and its file and TRIAGE_MODE put together."""

    catalog: Catalog
    mode: Mode
    config: Config = field(default_factory=Config)
    # Why the file cannot be used.
    broken: str | None = None

    @cached_property
    def label_ids(self) -> dict[str, str]:
        """Every label that we might add: its name here in lower case, and the id of its family or its fixed name."""
        return {name.lower(): label_id for label_id, name in _label_names(self.config, self.catalog).items()}

    def has_waiting_label(self, issue: models.Issue) -> bool:
        """Whether the issue has a label that a reply can take off."""
        return any(self.label_ids.get(label.name.lower()) in (NEEDS_INFO, NEEDS_HUMAN) for label in issue.labels)


def fetch_config(api: Api, repository: str, catalog: Catalog | None) -> Config | None:
    """A repository's config, or None if there is no file or we may not read it."""
    try:
        file = api.get(f"/repos/{repository}/contents/{PATH}").read(models.FILE)
    except Permanent as error:
        if error.status in (403, 404):
            return None
        raise
    if isinstance(file, list) or file.type != "file" or file.encoding != "base64":
        raise ConfigError("is not a small text file")
    return parse_config(base64.b64decode(file.content), catalog)


def fetch_policy(api: Api, repository: str, catalog: Catalog, default: Mode) -> Policy:
    try:
        config = fetch_config(api, repository, catalog) or Config()
    except ConfigError as error:
        return Policy(catalog, default, broken=str(error))
    for warning in config_warnings(config, catalog):
        log.warning("%s: %s: %s", repository, PATH, warning)
    if default == "dry-run":
        return Policy(catalog, default, config)
    return Policy(catalog, config.mode or default, config)


def parse_config(data: bytes, catalog: Catalog | None) -> Config:
    if len(data) > _LARGEST_FILE:
        raise ConfigError(f"is over {_LARGEST_FILE >> 10} KiB")
    try:
        config = Config.model_validate(rtoml.loads(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise ConfigError("is not UTF-8, as TOML must be") from None
    except rtoml.TomlParsingError as error:
        raise ConfigError(f"is not valid TOML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        raise ConfigError("; ".join(dict.fromkeys(map(_in_words, error.errors())))) from None
    if catalog:
        _check_label_names(_label_names(config, catalog))
    return config


def config_warnings(config: Config, catalog: Catalog) -> Iterator[str]:
    """What is probably a mistake in the file, but no reason to stop working."""
    for key, rules in (("disabled_rules", config.disabled_rules), ("enabled_rules", config.enabled_rules)):
        for rule in rules:
            if rule not in catalog.paths:
                yield f"{key}: unknown rule {rule!r}{_suggestion(rule, catalog.paths)}"
    known = _label_names(config, catalog)
    for label_id, name in config.labels.items():
        if label_id not in known:
            yield f"labels: unknown label {label_id!r}{_suggestion(label_id, known)}"
        elif name.lower().startswith(_PADDLE_BOT_PREFIXES):
            yield f"labels: {name!r}: {_PADDLE_BOT_WARNING}"


def _label_names(config: Config, catalog: Catalog) -> dict[str, str]:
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


def _in_words(problem: ErrorDetails) -> str:
    key, kind = str(problem["loc"][0]), problem["type"]
    if key not in Config.model_fields:
        return f"unknown key {key!r}{_suggestion(key, Config.model_fields)}"
    if key in _EXPECTED and kind != "value_error":
        return f"{key}: should be {_EXPECTED[key]}"
    if kind == "tuple_type":
        return f'{key}: should be a list, such as ["a", "b"]'
    return f"{key}: {problem['msg'].removeprefix('Value error, ').removeprefix('Input ')}"


def _suggestion(word: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(word.lower(), list(known), n=1, cutoff=0.5)
    return f" (did you mean {nearest[0]!r}?)" if nearest else ""
