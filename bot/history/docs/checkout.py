"""Which files are docs, and those of a checkout."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from bot.diagnosis.section import Section
from bot.history.docs.pages import sections_of
from bot.history.docs.search import find_sections, section_terms
from bot.patterns import contains, encodable
from bot.report.model import Report

# GitHub cuts a file's text here.
LARGEST_PAGE = 512_000
_PAGE = r"(?i)\.(?:md|markdown|rst)$"
_NOT_FOR_USERS = (
    r"(?i)(?:^|/)(?:\.|(?:third[_-]?party|3rd[_-]?party|vendor|node_modules|site-packages)/"
    r"|(?:change[_-]?log|release[_-]?notes?|license|code_of_conduct)[^/]*$)"
)


@dataclass(frozen=True)
class DocsPaths:
    """Files, folders or patterns with `*`. `include` names all that is read, in place of the default."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def __contains__(self, path: str) -> bool:
        if not contains(_PAGE, path) or _is_among(path, self.exclude):
            return False
        return _is_among(path, self.include) if self.include else not contains(_NOT_FOR_USERS, path)


def _is_among(path: str, patterns: Iterable[str]) -> bool:
    names = (name.removeprefix("./").strip("/") for name in patterns)
    return any(fnmatchcase(path, name) or fnmatchcase(path, f"{name}/*") for name in names)


def read_checkout(folder: Path, paths: DocsPaths) -> Iterator[tuple[str, str]]:
    """The path and the text of each page."""
    for parent, _, names in sorted(os.walk(folder)):
        for file in sorted(Path(parent, name) for name in names):
            path = encodable(file.relative_to(folder).as_posix())
            if path in paths and not file.is_symlink() and file.stat().st_size <= LARGEST_PAGE:
                yield path, file.read_text(encoding="utf-8", errors="replace")


def checkout_root(folder: Path, repository: str) -> str:
    """Where GitHub shows its files: at its commit, or else on the default branch."""
    commit = ""
    if (folder / ".git").exists():
        git = ["git", "-C", str(folder), "rev-parse", "--verify", "--quiet", "HEAD"]
        commit = subprocess.run(git, capture_output=True, text=True, check=False).stdout.strip()
    return f"https://github.com/{repository}/blob/{commit or 'HEAD'}"


class CheckoutDocs:
    """A checkout's sections, listed by term in memory, as for a replay."""

    def __init__(self, folder: Path, repository: str, paths: DocsPaths) -> None:
        root = checkout_root(folder, repository)
        pages = read_checkout(folder, paths)
        self._sections = [section for path, text in pages for section in sections_of(path, text, root)]
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, section in enumerate(self._sections):
            for term in section_terms(section):
                self._numbers[term].append(number)

    def __len__(self) -> int:
        return len(self._sections)

    def find(self, title: str, report: Report) -> tuple[Section, ...]:
        return find_sections(self, title, report)

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        return {term: len(numbers) for term, numbers in self.numbers(terms).items()}

    def numbers(self, terms: Collection[str]) -> dict[str, list[int]]:
        return {term: numbers for term in terms if (numbers := self._numbers.get(term))}

    def sections(self, numbers: Sequence[int]) -> dict[int, Section]:
        return {number: self._sections[number] for number in numbers}
