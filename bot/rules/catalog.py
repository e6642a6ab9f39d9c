"""Load the rules: ours, and a team's own on top of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import rtoml
from pydantic import ValidationError

from bot.base import RESPONSES
from bot.diagnosis.model import FIXED_LABELS
from bot.diagnosis.tables import table_problems
from bot.patterns import PatternSet
from bot.rules.files import FAMILY_FILE, LAYOUT, id_of, in_loading_order, is_rule_file, parse_rule
from bot.rules.lint import lint
from bot.rules.model import TRUSTED, Cause, Extension, Family, is_id
from bot.rules.problems import RuleError, RuleProblem, problems_of
from bot.rules.untrusted import folder_problem, limit_problems

__all__ = ["Catalog", "RuleError", "RuleProblem", "load_catalog"]

BUILT_IN = RESPONSES / "rules"

# Whose rules they are. Ours are checked by `verify` and not at each start; a repository's are held to limits.
Trust = Literal["built-in", "operator", "repository"]
# A family's id goes into a label.
LONGEST_FAMILY_ID = 36


@dataclass(frozen=True)
class Catalog:
    """All rules. `causes` goes by family, and `paths` by the id of either."""

    families: dict[str, Family]
    causes: dict[str, dict[str, Cause]]
    paths: dict[str, Path]
    # The files that add to a family without replacing it.
    extensions: dict[str, Path] = field(default_factory=dict)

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
        return self.paths[rule_id].absolute().is_relative_to(BUILT_IN)

    def gives_way(self, rule_id: str) -> bool:
        """Whether the rule is one of ours that a team's may be older than, and so must not be broken by."""
        return self.is_built_in(rule_id) and rule_id not in _core_families()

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

    def verify(self) -> None:
        """Check every pattern, template and test. Raises RuleError if any is broken."""
        problems = [problem for name, rule, family in self.rules() for problem in lint(self.paths[name], rule, family)]
        if problems:
            raise RuleError(problems)


@cache
def _core_families() -> frozenset[str]:
    return frozenset(rtoml.load(RESPONSES / "rules/core.toml")["families"])


def load_catalog(extra: Path | None = None) -> Catalog:
    """Our rules and those in `extra`, which replace ours by id. Raises RuleError with the problems of all files."""
    catalog, problems = load_valid_rules(extra)
    if problems:
        raise RuleError(problems)
    return catalog


def load_valid_rules(extra: Path | None, trust: Trust = "operator") -> tuple[Catalog, list[RuleProblem]]:
    """The catalog without the files that have problems, and those problems."""
    catalog, problems = _with_folder(Catalog({}, {}, {}), BUILT_IN, "built-in")
    problems = problems or list(table_problems(catalog.paths))
    if extra is None or extra.resolve() == BUILT_IN:
        return catalog, problems
    problems += (RuleProblem(path, "", LAYOUT) for path in sorted(extra.glob("*.toml")))
    catalog, own_problems = _with_folder(catalog, extra, trust)
    return catalog, problems + own_problems


def with_rules(base: Catalog, files: Mapping[Path, bytes], trust: Trust) -> tuple[Catalog, list[RuleProblem]]:
    """A new catalog with these files' rules over those of `base`, and the problems of the files that it leaves out."""
    causes = {family_id: dict(causes) for family_id, causes in base.causes.items()}
    catalog = Catalog(dict(base.families), causes, dict(base.paths), dict(base.extensions))
    problems: list[RuleProblem] = []
    seen: dict[str, Path] = {}
    for path in in_loading_order(files):
        if problem := _id_problem(catalog, path, seen):
            problems.append(RuleProblem(path, "", problem))
            continue
        seen[id_of(path)] = path
        try:
            problems += _add(catalog, path, files[path], trust)
        except ValidationError as error:
            problems += problems_of(path, error)
        except UnicodeDecodeError:
            problems.append(RuleProblem(path, "", "is not UTF-8 text"))
        except rtoml.TomlParsingError as error:
            problems.append(RuleProblem(path, "", " ".join(str(error).split())))
    return catalog, problems


def _with_folder(base: Catalog, folder: Path, trust: Trust) -> tuple[Catalog, list[RuleProblem]]:
    if not folder.is_dir():
        return base, [RuleProblem(folder, "", "is not a folder of rules")]
    files, unreadable = {}, []
    for path in folder.glob("*/*.toml"):
        try:
            if is_rule_file(path, folder):
                files[path] = path.read_bytes()
        except OSError as error:
            unreadable.append(RuleProblem(path, "", str(error)))
    sizes = {path: len(data) for path, data in files.items()}
    if trust == "repository" and (problem := folder_problem(sizes, folder)):
        return base, [problem]
    catalog, problems = with_rules(base, files, trust)
    return catalog, unreadable + problems


def _id_problem(catalog: Catalog, path: Path, seen: dict[str, Path]) -> str | None:
    name = id_of(path)
    if not is_id(name):
        return f"`{name}` cannot be an id: use lower-case letters, digits and hyphens"
    if name in seen:
        return f"the id `{name}` is taken by {seen[name]}"
    if _clashes(catalog, path) and not _may_displace(catalog, path):
        return f"the id `{name}` is taken by {catalog.paths[name]}"
    if path.name == FAMILY_FILE:
        return _label_problem(name)
    if path.parent.name in catalog.families or path.parent.name in seen:
        return None
    return f"no family is called `{path.parent.name}`: add {FAMILY_FILE} beside this file"


def _clashes(catalog: Catalog, path: Path) -> bool:
    """Whether a family has a cause's id, or a cause a family's."""
    name = id_of(path)
    return name in catalog.paths and (path.name == FAMILY_FILE) != (name in catalog.families)


def _may_displace(catalog: Catalog, path: Path) -> bool:
    """Whether the rule with this file's id gives way, and takes no rule of the team's with it."""
    name = id_of(path)
    is_own_family = path.name != FAMILY_FILE and path.parent.name == name
    if is_own_family or path.absolute().is_relative_to(BUILT_IN):
        return False
    return all(map(catalog.gives_way, (name, *catalog.causes.get(name, ()))))


def _remove(catalog: Catalog, rule_id: str) -> None:
    """Take out a cause, or a family with its causes."""
    catalog.families.pop(rule_id, None)
    for name in (rule_id, *catalog.causes.pop(rule_id, ())):
        del catalog.paths[name]
    for causes in catalog.causes.values():
        causes.pop(rule_id, None)


def _label_problem(family_id: str) -> str | None:
    if family_id in FIXED_LABELS or len(family_id) > LONGEST_FAMILY_ID:
        return f"`{family_id}` cannot name a label: it is reserved, or over {LONGEST_FAMILY_ID} characters"
    return None


def _add(catalog: Catalog, path: Path, data: bytes, trust: Trust) -> list[RuleProblem]:
    """Add one file's rule, unless it has problems."""
    name, family_id = id_of(path), path.parent.name
    parsed = parse_rule(path, data, TRUSTED if trust == "built-in" else None)
    if trust == "repository" and (problems := list(limit_problems(path, parsed))):
        return problems
    if isinstance(parsed, Extension) and name not in catalog.families:
        return [RuleProblem(path, "extends", f"no family is called `{name}`")]
    rule = parsed.over(catalog.families[name]) if isinstance(parsed, Extension) else parsed
    family = rule if isinstance(rule, Family) else catalog.families.get(family_id)
    if family is None:
        return []  # Its family's file has a problem, which is reported.
    if trust != "built-in" and (problems := list(lint(path, rule, family))):
        return problems
    _put(catalog, path, rule)
    if trust != "built-in" and isinstance(parsed, Family):
        _fit_causes(catalog, name)
    sources = catalog.extensions if isinstance(parsed, Extension) else catalog.paths
    sources[name] = path
    return []


def _put(catalog: Catalog, path: Path, rule: Family | Cause) -> None:
    """Put a rule in the place of any that has its id."""
    name = id_of(path)
    keeps_its_causes = isinstance(rule, Family) and name in catalog.families
    if name in catalog.paths and not keeps_its_causes:
        _remove(catalog, name)
    if isinstance(rule, Family):
        catalog.families[name] = rule
        catalog.causes.setdefault(name, {})
    else:
        catalog.causes[path.parent.name][name] = rule


def _fit_causes(catalog: Catalog, family_id: str) -> None:
    """Fit our causes to a team's family that replaces ours, and may be older than they are. Drop those that cannot."""
    family, causes = catalog.families[family_id], catalog.causes[family_id]
    check_ids = {check.id for check in family.checks}
    for name in list(filter(catalog.is_built_in, causes)):
        hides = tuple(check_id for check_id in causes[name].hides if check_id in check_ids)
        causes[name] = causes[name].model_copy(update={"hides": hides})
        if list(lint(catalog.paths[name], causes[name], family)):
            _remove(catalog, name)
