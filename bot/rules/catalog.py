"""Load the rules: ours, and a team's own on top of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import rtoml
from pydantic import ValidationError

from bot.base import RESPONSES
from bot.patterns import Scanner
from bot.rules.files import FAMILY_FILE, LAYOUT, id_of, in_loading_order, is_rule_file, parse_rule
from bot.rules.lint import lint
from bot.rules.model import TRUSTED, Cause, Extension, Family, Trigger, is_id
from bot.rules.problems import RuleError, RuleProblem, problems_of
from bot.rules.untrusted import folder_problem, limit_problems

__all__ = ["Catalog", "RuleError", "RuleProblem", "load_catalog"]

BUILT_IN = RESPONSES / "rules"

# Whose rules they are. Ours are checked by `verify` and not at each start; a repository's are held to limits.
Trust = Literal["built-in", "operator", "repository"]
# A family's id goes into a label, so it is short, and is not that of another label.
LONGEST_FAMILY_ID = 36
LABEL_IDS = (
    "held-back",
    "in-docs",
    "known-bug",
    "multi-card",
    "needs-human",
    "needs-info",
    "possible-bug",
    "seen-before",
)
# Each `when` of an error's or a symptom's family has one of these keys.
_LEADING_KEYS = ("error", "prose", "log", "text")


@dataclass(frozen=True)
class Catalog:
    """All rules. `causes` goes by family, and `paths` by the id of either."""

    families: dict[str, Family]
    causes: dict[str, dict[str, Cause]]
    paths: dict[str, Path]
    # The files that add to a family without replacing it.
    extensions: dict[str, Path] = field(default_factory=dict)
    # The ids of the rules that are not ours.
    team_rules: set[str] = field(default_factory=set)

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
        return rule_id not in self.team_rules

    def precedence(self, rule_id: str) -> tuple[bool, int]:
        """Of the rules that match, the least answers: a team's before ours, and then by priority."""
        rule = self.families.get(rule_id) or self.causes[self.paths[rule_id].parent.name][rule_id]
        return self.is_built_in(rule_id), -rule.priority

    def is_stranded(self, rule_id: str) -> bool:
        """Whether it is a cause of ours in a family that a team has replaced, whose patterns it was not written for."""
        return self.is_built_in(rule_id) and self.paths[rule_id].parent.name in self.team_rules

    def candidates(self, trigger: Trigger, texts: Mapping[str, str]) -> list[str]:
        """The families that may match, in one pass over each text however many there are. `texts` go by key."""
        if trigger == "facts":
            return [name for name, family in self.families.items() if family.fires_on == "facts"]
        scanners = self._scanners[trigger]
        return sorted({name.partition("/")[0] for key in scanners for name in scanners[key].names(texts[key])})

    @cached_property
    def _scanners(self) -> dict[Trigger, dict[str, Scanner]]:
        return {trigger: _scanners_by_key(self.families, trigger) for trigger in ("error", "symptom")}

    def verify(self) -> None:
        """Check every pattern, template and test. Raises RuleError if any is broken."""
        problems: list[RuleProblem] = []
        for name, rule, family in self.rules():
            if not self.is_stranded(name):
                problems += lint(self.paths[name], rule, family)
        if problems:
            raise RuleError(problems)


def _scanners_by_key(families: Mapping[str, Family], trigger: Trigger) -> dict[str, Scanner]:
    """The patterns of which one must occur for a family to match. Each is named FAMILY/NUMBER."""
    sources: dict[str, dict[str, str]] = defaultdict(dict)
    for name, family in families.items():
        if family.fires_on != trigger:
            continue
        for condition in family.when:
            key = next(key for key in _LEADING_KEYS if key in condition.keys)
            for rule_pattern in getattr(condition, key):
                sources[key][f"{name}/{len(sources[key])}"] = rule_pattern.with_flags
    return {key: Scanner(named) for key, named in sources.items()}


def load_catalog(extra: Path | None = None) -> Catalog:
    """Our rules and those in `extra`, which replace ours by id. Raises RuleError with the problems of all files."""
    catalog, problems = load_valid_rules(extra)
    if problems:
        raise RuleError(problems)
    return catalog


def load_valid_rules(extra: Path | None, trust: Trust = "operator") -> tuple[Catalog, list[RuleProblem]]:
    """The catalog without the files that have problems, and those problems."""
    catalog, problems = _with_folder(Catalog({}, {}, {}), BUILT_IN, "built-in")
    if extra is None or extra.resolve() == BUILT_IN:
        return catalog, problems
    problems += (RuleProblem(path, "", LAYOUT) for path in sorted(extra.glob("*.toml")))
    catalog, own_problems = _with_folder(catalog, extra, trust)
    return catalog, problems + own_problems


def with_rules(base: Catalog, files: Mapping[Path, bytes], trust: Trust) -> tuple[Catalog, list[RuleProblem]]:
    """A new catalog with these files' rules over those of `base`, and the problems of the files that it leaves out."""
    causes = {family_id: dict(causes) for family_id, causes in base.causes.items()}
    catalog = Catalog(dict(base.families), causes, dict(base.paths), dict(base.extensions), set(base.team_rules))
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
    is_family = path.name == FAMILY_FILE
    if is_family and (name in LABEL_IDS or len(name) > LONGEST_FAMILY_ID):
        return f"`{name}` cannot name a label: it is reserved, or over {LONGEST_FAMILY_ID} characters"
    if not is_family and path.parent.name not in catalog.families and path.parent.name not in seen:
        return f"no family is called `{path.parent.name}`: add {FAMILY_FILE} beside this file"
    return f"the id `{name}` is taken by {catalog.paths[name]}" if _is_taken(catalog, path) else None


def _is_taken(catalog: Catalog, path: Path) -> bool:
    """A family may take a cause's id, or a cause a family's, unless that removes a team's rule or its own family."""
    name = id_of(path)
    if path.name == FAMILY_FILE:
        return name in catalog.team_rules and name not in catalog.families
    if name not in catalog.families:
        return False
    return path.parent.name == name or not catalog.team_rules.isdisjoint((name, *catalog.causes[name]))


def _remove(catalog: Catalog, rule_id: str) -> None:
    """Take out a cause, or a family with its causes."""
    catalog.families.pop(rule_id, None)
    for name in (rule_id, *catalog.causes.pop(rule_id, ())):
        del catalog.paths[name]
    for causes in catalog.causes.values():
        causes.pop(rule_id, None)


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
    if isinstance(parsed, Extension):
        catalog.extensions[name] = path
        return []
    catalog.paths[name] = path
    if trust != "built-in":
        catalog.team_rules.add(name)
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
