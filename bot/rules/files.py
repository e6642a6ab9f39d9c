"""The files of a folder of rules: which of them count, what each is called, and what it holds."""

from collections.abc import Iterable
from pathlib import Path

import rtoml

from bot.rules.model import Cause, Extension, Family

FAMILY_FILE = "family.toml"
LAYOUT = "a rule belongs in its family's folder, as FAMILY/family.toml or FAMILY/CAUSE.toml"


def is_rule_file(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts
    return len(parts) == 2 and path.suffix == ".toml" and parts[0] != "templates" and not _is_hidden(parts)


def is_skipped(path: Path, folder: Path) -> bool:
    """Whether a file may be meant as a rule, yet is not read as one."""
    is_for_people = path.suffix.lower() == ".md" or _is_hidden(path.relative_to(folder).parts)
    return not is_for_people and not is_rule_file(path, folder)


def in_loading_order(paths: Iterable[Path]) -> list[Path]:
    """The families' files, then the causes'."""
    return sorted(paths, key=lambda path: (path.name != FAMILY_FILE, path))


def id_of(path: Path) -> str:
    return path.parent.name if path.name == FAMILY_FILE else path.stem


def parse_rule(path: Path, data: bytes, context: object = None) -> Family | Extension | Cause:
    """Raises UnicodeDecodeError, rtoml's TomlParsingError or pydantic's ValidationError."""
    content = rtoml.loads(data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n"))
    if path.name != FAMILY_FILE:
        return Cause.model_validate(content, context=context)
    if "extends" in content:
        return Extension.model_validate(content, context=context)
    return Family.model_validate(content, context=context)


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") for part in parts)
