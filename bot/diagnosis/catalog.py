"""Load the rules: ours, and a team's own on top of them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import rtoml
from pydantic import ValidationError

from bot.base import RESPONSES
from bot.diagnosis.lint import lint
from bot.diagnosis.model import FIXED_LABELS
from bot.diagnosis.problems import RuleError, RuleProblem, problems_of
from bot.diagnosis.rules import TRUSTED, Cause, Family, is_id
from bot.patterns import PatternSet

__all__ = ["Catalog", "RuleError", "RuleProblem", "load_catalog"]

FAMILY_FILE = "family.toml"
# A family's id goes into a label.
LONGEST_FAMILY_ID = 36


@dataclass(frozen=True)
class Catalog:
    """All rules. `causes` goes by family, and `paths` by the id of either."""

    families: dict[str, Family]
    causes: dict[str, dict[str, Cause]]
    paths: dict[str, Path]

    def rules(self) -> Iterator[tuple[str, Family | Cause, Family]]:
        """Each rule's id, the rule, and its family."""
        for family_id, family in self.families.items():
            yield family_id, family, family
            for cause_id, cause in self.causes[family_id].items():
                yield cause_id, cause, family

    def family_of(self, rule_id: str) -> str | None:
        """The id of a rule's family, which for a family is its own. None if there is no such rule."""
        if rule_id in self.families:
            return rule_id
        return next((family_id for family_id, causes in self.causes.items() if rule_id in causes), None)

    def is_built_in(self, rule_id: str) -> bool:
        """Whether the rule is one of ours, and not a team's."""
        return self.paths[rule_id].absolute().is_relative_to(RESPONSES)

    def candidates(self, error: str) -> list[str]:
        """The families with a pattern that occurs in this error, found in one pass however many there are."""
        owners, patterns = self._error_patterns
        return sorted({owners[index] for index in patterns.matching(error)})

    @cached_property
    def _error_patterns(self) -> tuple[list[str], PatternSet]:
        pairs = [
            (name, error.with_flags)
            for name, family in self.families.items()
            for condition in family.when
            for error in condition.error
        ]
        return [name for name, _ in pairs], PatternSet(source for _, source in pairs)

    def verify(self, rule_ids: Collection[str] | None = None) -> None:
        """Check every pattern, template and test of these rules, or of all. Raises RuleError if any is broken."""
        problems: list[RuleProblem] = []
        for name, rule, family in self.rules():
            if rule_ids is None or name in rule_ids:
                problems += lint(self.paths[name], rule, family)
        if problems:
            raise RuleError(problems)


def load_catalog(extra: Path | None = None) -> Catalog:
    """Our rules and those in `extra`, which replace ours by id. Raises RuleError with the problems of all files."""
    catalog = Catalog({}, {}, {})
    problems = list(_load_folder(catalog, RESPONSES, TRUSTED))
    if extra is not None:
        problems += _stray_files(extra)
        problems += _load_folder(catalog, extra, None)
    if problems:
        raise RuleError(problems)
    if extra is not None:
        catalog.verify({name for name, path in catalog.paths.items() if path.is_relative_to(extra)})
    return catalog


def _stray_files(folder: Path) -> Iterator[RuleProblem]:
    if folder.resolve() == RESPONSES:
        return
    for path in sorted(folder.glob("*.toml")):
        yield RuleProblem(path, "", "a rule belongs in its family's folder, as FAMILY/family.toml or FAMILY/CAUSE.toml")


def _load_folder(catalog: Catalog, folder: Path, context: object) -> Iterator[RuleProblem]:
    if not folder.is_dir():
        yield RuleProblem(folder, "", "is not a folder of rules")
        return
    seen: dict[str, Path] = {}
    for path in _rule_files(folder):
        if problem := _id_problem(catalog, path, seen):
            yield RuleProblem(path, "", problem)
            continue
        seen[_id_of(path)] = path
        try:
            _add(catalog, path, context)
        except ValidationError as error:
            yield from problems_of(path, error)
        except UnicodeDecodeError:
            yield RuleProblem(path, "", "is not UTF-8 text")
        except (OSError, rtoml.TomlParsingError) as error:
            yield RuleProblem(path, "", " ".join(str(error).split()))


def _rule_files(folder: Path) -> list[Path]:
    """The families' files, then the causes'."""
    paths = (path for path in folder.glob("[!.]*/[!.]*.toml") if path.parent.name != "templates")
    return sorted(paths, key=lambda path: (path.name != FAMILY_FILE, path))


def _id_of(path: Path) -> str:
    return path.parent.name if path.name == FAMILY_FILE else path.stem


def _id_problem(catalog: Catalog, path: Path, seen: dict[str, Path]) -> str | None:
    name = _id_of(path)
    if not is_id(name):
        return f"`{name}` cannot be an id: use lower-case letters, digits and hyphens"
    if name in seen:
        return f"the id `{name}` is taken by {seen[name]}"
    is_family = path.name == FAMILY_FILE
    # A family may replace a family, and a cause a cause.
    if name in catalog.paths and is_family != (name in catalog.families):
        return f"the id `{name}` is taken by {catalog.paths[name]}"
    if is_family:
        return _label_problem(name)
    if path.parent.name in catalog.families or path.with_name(FAMILY_FILE).exists():
        return None
    return f"no family is called `{path.parent.name}`: add {FAMILY_FILE} beside this file"


def _label_problem(family_id: str) -> str | None:
    if family_id in FIXED_LABELS or len(family_id) > LONGEST_FAMILY_ID:
        return f"`{family_id}` cannot name a label: it is reserved, or over {LONGEST_FAMILY_ID} characters"
    return None


def _add(catalog: Catalog, path: Path, context: object) -> None:
    name = _id_of(path)
    content = rtoml.loads(path.read_text("utf-8-sig"))
    causes = catalog.causes.setdefault(path.parent.name, {})
    if path.name == FAMILY_FILE:
        catalog.families[name] = Family.model_validate(content, context=context)
    else:
        cause = Cause.model_validate(content, context=context)
        for others in catalog.causes.values():
            others.pop(name, None)
        causes[name] = cause
    catalog.paths[name] = path
