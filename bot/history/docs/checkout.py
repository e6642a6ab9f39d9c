"""The docs in a folder on this machine."""

import json
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from bot.diagnosis.section import Section
from bot.history.docs.pages import sections_of
from bot.history.docs.paths import DocsPaths, within_limits
from bot.history.docs.search import find_sections, section_terms
from bot.patterns import encodable
from bot.report.model import Report


def read_checkout(folder: Path, paths: DocsPaths) -> tuple[dict[str, str], list[str]]:
    """The text of each page by its path, and a warning about each that was left out."""
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    named = {encodable(file.relative_to(folder).as_posix()): file for file in found}
    files = {path: file for path, file in named.items() if path in paths and file.is_file() and not file.is_symlink()}
    kept, warnings = within_limits({path: file.stat().st_size for path, file in files.items()})
    texts = {}
    for path in kept:
        try:
            data = files[path].read_bytes()
            texts[path] = data.decode(json.detect_encoding(data))
        except UnicodeError:
            warnings.append(f"{path} is left out: it is not UTF-8 text")
        except OSError as error:
            warnings.append(f"{path} is left out: {error.strerror}")
    return texts, warnings


def checkout_root(folder: Path, repository: str) -> str:
    """Where GitHub shows its files: at its commit, or else on the default branch."""
    commit = ""
    if (folder / ".git").exists() and shutil.which("git"):
        git = ["git", "-C", str(folder), "rev-parse", "--verify", "--quiet", "HEAD"]
        commit = subprocess.run(git, capture_output=True, text=True, check=False).stdout.strip()
    return f"https://github.com/{repository}/blob/{commit or 'HEAD'}"


class CheckoutDocs:
    """A checkout's sections, listed by term in memory, as for a replay."""

    def __init__(self, folder: Path, repository: str, paths: DocsPaths) -> None:
        root = checkout_root(folder, repository)
        texts, self.warnings = read_checkout(folder, paths)
        self._sections = [section for path, text in texts.items() for section in sections_of(path, text, root)]
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, section in enumerate(self._sections):
            for term in section_terms(section):
                self._numbers[term].append(number)

    def __len__(self) -> int:
        return len(self._sections)

    def find(self, title: str, report: Report, body: str) -> tuple[Section, ...]:
        return find_sections(self, title, report, body)

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        return {term: len(numbers) for term, numbers in self.numbers(terms).items()}

    def numbers(self, terms: Collection[str]) -> dict[str, list[int]]:
        return {term: numbers for term in terms if (numbers := self._numbers.get(term))}

    def sections(self, numbers: Sequence[int]) -> dict[int, Section]:
        return {number: self._sections[number] for number in numbers}
