"""Load the rules: ours, and a team's own on top of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import rtoml
from pydantic import TypeAdapter, ValidationError

from bot.base import RESPONSES
from bot.diagnosis.lint import lint
from bot.diagnosis.model import FIXED_LABELS
from bot.diagnosis.problems import RuleError, RuleProblem, faults_of
from bot.diagnosis.rules import Cause, Family, Id, rule_pattern
from bot.patterns import PatternSet

__all__ = ["Catalog", "RuleError", "RuleProblem", "load_catalog"]

FAMILY_FILE = "family.toml"
_LONGEST_FAMILY_ID = 36


@dataclass(frozen=True)
class Catalog:
    """All rules. `causes` goes by family, and `paths` by the id of either."""

    families: dict[str, Family]
    causes: dict[str, dict[str, Cause]]
    paths: dict[str, Path]

    def candidates(self, error: str) -> list[str]:
        """The families with a pattern that occurs in this error, found in one pass however many there are."""
        owners, patterns = self._error_patterns
        return sorted({owners[index] for index in patterns.matching(error)})

    @cached_property
    def _error_patterns(self) -> tuple[list[str], PatternSet]:
        pairs = [
            (name, rule_pattern(source))
            for name, family in self.families.items()
            for condition in family.when
            for source in condition.error
        ]
        return [name for name, _ in pairs], PatternSet(source for _, source in pairs)

    def verify(self) -> None:
        """Compile every pattern, template and test now, and raise RuleError for those that are broken."""
        if faults := list(self._faults(list(self.paths))):
            raise RuleError(faults)

    def _faults(self, names: Sequence[str]) -> Iterator[RuleProblem]:
        for family_id, family in self.families.items():
            rules: dict[str, Family | Cause] = {family_id: family, **self.causes[family_id]}
            for name in rules.keys() & names:
                yield from lint(self.paths[name], rules[name], family)


def load_catalog(extra: Path | None = None) -> Catalog:
    """Raises RuleError with the faults of all files. A rule in `extra` replaces ours of the same id."""
    catalog = Catalog({}, {}, {})
    faults = list(_load_folder(catalog, RESPONSES, skip_patterns=True))
    if extra is not None:
        faults += _load_folder(catalog, extra, skip_patterns=False)
        if not faults:
            faults += catalog._faults([name for name, path in catalog.paths.items() if path.is_relative_to(extra)])
    if faults:
        raise RuleError(faults)
    return catalog


def _load_folder(catalog: Catalog, folder: Path, *, skip_patterns: bool) -> Iterator[RuleProblem]:
    if not folder.is_dir():
        yield RuleProblem(folder, "", "is not a folder of rules")
        return
    if not skip_patterns and folder.resolve() != RESPONSES:
        for stray in sorted(folder.glob("*.toml")):
            yield RuleProblem(
                stray, "", "a rule belongs in its family's folder, as FAMILY/family.toml or FAMILY/CAUSE.toml"
            )
    seen: dict[str, Path] = {}
    files = (path for path in folder.glob("*/*.toml") if path.parent.name != "templates")
    for path in sorted(files, key=lambda path: (path.name != FAMILY_FILE, path)):
        name = path.parent.name if path.name == FAMILY_FILE else path.stem
        if path.parent.name.startswith(".") or path.name.startswith("."):
            continue
        if problem := _misplaced(catalog, path, name, seen):
            yield RuleProblem(path, "", problem)
            continue
        seen[name] = path
        try:
            _add(catalog, path, name, skip_patterns)
        except ValidationError as error:
            yield from faults_of(path, error)
        except (OSError, UnicodeDecodeError, rtoml.TomlParsingError) as error:
            problem = "is not UTF-8 text" if isinstance(error, UnicodeDecodeError) else " ".join(str(error).split())
            yield RuleProblem(path, "", problem)


_ID = TypeAdapter(Id)


def _misplaced(catalog: Catalog, path: Path, name: str, seen: dict[str, Path]) -> str | None:
    is_family = path.name == FAMILY_FILE
    try:
        _ID.validate_python(name)
    except ValidationError:
        return f"`{name}` cannot be an id: use lower-case letters, digits and hyphens"
    if is_family and (name in FIXED_LABELS or len(name) > _LONGEST_FAMILY_ID):
        return f"`{name}` cannot name a label: it is reserved, or over {_LONGEST_FAMILY_ID} characters"
    if name in seen or (name in catalog.paths and is_family != (name in catalog.families)):
        return f"the id `{name}` is taken by {seen.get(name) or catalog.paths[name]}"
    if not is_family and path.parent.name not in catalog.families and not path.with_name(FAMILY_FILE).exists():
        return f"no family is called `{path.parent.name}`: add {FAMILY_FILE} beside this file"
    return None


def _add(catalog: Catalog, path: Path, name: str, skip_patterns: bool) -> None:
    content = rtoml.loads(path.read_text("utf-8-sig"))
    context = {"skip_patterns": skip_patterns}
    causes = catalog.causes.setdefault(path.parent.name, {})
    if path.name == FAMILY_FILE:
        catalog.families[name] = Family.model_validate(content, context=context)
    else:
        cause = Cause.model_validate(content, context=context)
        for others in catalog.causes.values():
            others.pop(name, None)
        causes[name] = cause
    catalog.paths[name] = path
