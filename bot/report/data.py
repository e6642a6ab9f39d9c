"""The tables in `responses/` that reading a report needs."""

from functools import cache, cached_property
from typing import TypeVar

import rtoml
from pydantic import BaseModel

from bot.base import RESPONSES, Frozen


class Forms(Frozen):
    """The wording of issue forms."""

    prompts: tuple[str, ...]
    labels: tuple[str, ...]
    questions: dict[str, str]
    environment_headings: tuple[str, ...]
    prose_headings: tuple[str, ...]
    request_headings: tuple[str, ...]
    other_headings: tuple[str, ...]


class Gpus(Frozen):
    """Cards by name, each with its compute capability."""

    look_alikes: tuple[str, ...]
    named: dict[str, str]
    geforce: dict[str, str]


class Suites(Frozen):
    """The names of packages: each suite's, and other libraries'."""

    libraries: tuple[str, ...]
    not_packages: frozenset[str]
    packages: dict[str, tuple[str, ...]]

    @cached_property
    def known_packages(self) -> frozenset[str]:
        return frozenset(self.libraries).union(self.by_package)

    @cached_property
    def by_package(self) -> dict[str, str]:
        """The suite that each package belongs to."""
        return {package: suite for suite, packages in self.packages.items() for package in packages}


class Series(Frozen):
    """One minor series of Paddle."""

    newest: str
    python: str


class Removal(Frozen):
    """An API that a series dropped."""

    since: str
    sign: str
    # All code that runs on a release before this one uses the API, whether or not a report shows it.
    needed_before: str = "0"


class Sign(Frozen):
    """Something in a log that only some series print."""

    name: str
    sign: str
    first: str | None = None
    last: str | None = None


class Releases(Frozen):
    """Paddle's releases."""

    series: tuple[Series, ...]
    removed: tuple[Removal, ...]
    signs: tuple[Sign, ...]


T = TypeVar("T", bound=BaseModel)


def load_table(model: type[T], name: str) -> T:
    return model.model_validate(rtoml.loads((RESPONSES / name).read_text("utf-8-sig")))


@cache
def forms() -> Forms:
    return load_table(Forms, "reading/forms.toml")


@cache
def gpus() -> Gpus:
    return load_table(Gpus, "reading/gpus.toml")


@cache
def suites() -> Suites:
    return load_table(Suites, "reading/suites.toml")


@cache
def releases() -> Releases:
    return load_table(Releases, "versions/releases.toml")
