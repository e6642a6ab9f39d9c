"""Where the issues of a replay come from: an export, or a repository that is only read."""

import io
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, cast

from bot.cli.inputs.export import PastIssue, Problem, read_export
from bot.history.threads import PastComment
from bot.patterns import encodable, pattern
from bot.rules.catalog import Catalog
from bot.triage.config import Config

REPOSITORY = pattern(r"(?:https://github\.com/)?([A-Za-z0-9][\w-]*/[\w.-]*\w[\w.-]*)(?:/issues)?/?")
EXPORT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt", ".gz")


class Source(Protocol):
    """Issues in order. `argument` is what the user typed; `name` is fit for a heading."""

    argument: str
    name: str

    def __iter__(self) -> Iterator[PastIssue | Problem]: ...

    def settings(self, catalog: Catalog, *, needs_config: bool) -> tuple[Catalog, Config]:
        """The catalog with the source's own rules, and its config."""

    def is_private(self) -> bool:
        """Whether it is known to be a private repository."""

    def fraction_read(self) -> float | None: ...

    def comments(self, number: int) -> tuple[PastComment, ...] | None:
        """The comments of an issue that came without them, if they can be had."""

    def close(self) -> None: ...


class Export:
    """A file, or standard input."""

    def __init__(self, argument: str) -> None:
        self.argument = argument
        self.name = "standard input" if argument == "-" else Path(argument).name
        self._fraction: float | None = None

    def __iter__(self) -> Iterator[PastIssue | Problem]:
        try:
            if self.argument == "-":
                yield from read_export(io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer)))
                return
            path = Path(self.argument)
            size = path.stat().st_size if path.is_file() else None
            with path.open("rb") as file:
                for item in read_export(file):
                    self._fraction = file.tell() / size if size else None
                    yield item
        except OSError as error:
            yield Problem(error.strerror or str(error))
        except UnicodeError as error:
            yield Problem(f"the rest cannot be decoded ({error})")

    def settings(self, catalog: Catalog, *, needs_config: bool) -> tuple[Catalog, Config]:
        return catalog, Config()

    def is_private(self) -> bool:
        return False

    def fraction_read(self) -> float | None:
        return self._fraction

    def comments(self, number: int) -> None:
        return None

    def close(self) -> None:
        pass


def repository_named(argument: str) -> str | None:
    """A file wins over a repository of the same name, and a mistyped export's name is never sent to GitHub."""
    path = Path(argument)
    is_file = path.exists() and not path.is_dir()
    repository = REPOSITORY.fullmatch(encodable(argument))
    if repository and not is_file and path.suffix.lower() not in EXPORT_SUFFIXES:
        return repository[1]
    return None


def open_source(argument: str) -> Source:
    if repository := repository_named(argument):
        # Imported here so that replaying an export loads no GitHub client.
        from bot.cli.replay.repository import GitHubSource

        return GitHubSource(repository)
    return Export(argument)


def draft_command(source: Source, issue: PastIssue) -> str:
    """The command that drafts a rule from this issue."""
    argument = "EXPORT" if source.argument == "-" else source.argument
    return shlex.join(["paddle-triage", "rules", "new", argument, "--issue", issue.name])
