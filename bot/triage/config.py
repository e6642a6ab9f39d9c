"""A repository's own settings, in `.github/paddle-triage.toml`."""

import base64
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

import rtoml
from pydantic import Field, StrictBool, ValidationError, field_validator

from bot.base import Frozen
from bot.diagnosis.catalog import Catalog
from bot.diagnosis.model import DEFAULT_LABEL_PREFIX, FIXED_LABELS
from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.refs import Mode

PATH = ".github/paddle-triage.toml"
_LONGEST_LABEL = 50  # GitHub's limit
_LARGEST_FILE = 64 << 10


class ConfigError(Exception):
    """The file cannot be used. The text says which key is wrong, and why."""


class Config(Frozen):
    """The file's content. Each field is one of its keys."""

    mode: Mode | None = None
    language: Literal["auto", "zh", "en", "both"] = "auto"
    label_prefix: str = Field(default=DEFAULT_LABEL_PREFIX, min_length=1)
    disabled_rules: tuple[str, ...] = ()
    skip_labels: tuple[str, ...] = ()
    skip_authors: tuple[str, ...] = ()
    screenshots: StrictBool = True

    @field_validator("label_prefix")
    @classmethod
    def _check_prefix(cls, prefix: str) -> str:
        if prefix.lower().startswith(("type/", "status/")):
            raise ValueError("Paddle's own bot closes and reopens issues on `type/` and `status/` labels")
        if prefix != prefix.lstrip() or "," in prefix or not prefix.isprintable():
            raise ValueError("must not start with a space, or hold a comma or a control character")
        return prefix


class Policy(Frozen):
    """What holds in a repository, once its file and TRIAGE_MODE are put together."""

    config: Config = Config()
    mode: Mode
    # Why the file cannot be used.
    broken: str | None = None


def label_names(catalog: Catalog, prefix: str) -> frozenset[str]:
    """Every label that we might add, in lower case."""
    return frozenset((prefix + name).lower() for name in (*catalog.families, *FIXED_LABELS))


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
        return Policy(mode=default, broken=str(error))
    if default == "dry-run":
        return Policy(config=config, mode=default)
    return Policy(config=config, mode=config.mode or default)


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
        problems = (_in_words(str(problem["loc"][0]), problem["type"], problem["msg"]) for problem in error.errors())
        raise ConfigError("; ".join(problems)) from None
    if catalog:
        _check_against(config, catalog)
    return config


def _in_words(key: str, kind: str, message: str) -> str:
    if kind == "extra_forbidden":
        return f"unknown key {key!r}{_suggestion(key, Config.model_fields)}"
    if kind == "tuple_type":
        return f'{key}: should be a list, such as ["a", "b"]'
    return f"{key}: {message.removeprefix('Value error, ').removeprefix('Input ')}"


def _check_against(config: Config, catalog: Catalog) -> None:
    # A misspelt id would leave on the very rule that a maintainer meant to stop.
    for rule in config.disabled_rules:
        if rule not in catalog.paths:
            raise ConfigError(f"disabled_rules: unknown rule {rule!r}{_suggestion(rule, catalog.paths)}")
    longest = max(label_names(catalog, config.label_prefix), key=len)
    if len(longest) > _LONGEST_LABEL:
        raise ConfigError(f"label_prefix: makes {longest!r} longer than GitHub's {_LONGEST_LABEL} characters")


def _suggestion(word: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(word.lower(), list(known), n=1, cutoff=0.5)
    return f" (did you mean {nearest[0]!r}?)" if nearest else ""
