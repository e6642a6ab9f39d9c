"""Run the examples that rules carry."""

import warnings
from collections.abc import Collection

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options
from bot.report.reader import read_report
from bot.rules.catalog import Catalog
from bot.rules.model import Rule
from bot.rules.problems import RuleProblem
from bot.rules.templating import TemplateWarning


def check_examples(catalog: Catalog, rule_ids: Collection[str] | None = None) -> list[RuleProblem]:
    """The examples that get another result than their rule says. Each reply is rendered in both languages."""
    problems: list[RuleProblem] = []
    for name, rule, _ in catalog.rules():
        is_wanted = rule_ids is None or name in rule_ids
        if is_wanted and not _is_ours_in_a_teams_family(catalog, name):
            problems += _check_rule(catalog, name, rule)
    return problems


def _is_ours_in_a_teams_family(catalog: Catalog, name: str) -> bool:
    """Its examples were written for our family's patterns, which the team has replaced."""
    return catalog.is_built_in(name) and not catalog.is_built_in(catalog.family_of(name) or name)


def _check_rule(catalog: Catalog, name: str, rule: Rule) -> list[RuleProblem]:
    problems: list[tuple[str, str | None]] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TemplateWarning)
        for index, text in enumerate(rule.examples.match):
            problems.append((f"examples.match[{index}]", _why_missed(catalog, name, text)))
        for index, text in enumerate(rule.examples.no_match):
            problems.append((f"examples.no_match[{index}]", _why_matched(catalog, name, text)))
    failures = {str(warning.message) for warning in caught if warning.category is TemplateWarning}
    problems += [("examples", failure) for failure in sorted(failures)]
    path = catalog.extensions.get(name, catalog.paths[name])
    return [RuleProblem(path, field, problem) for field, problem in problems if problem]


def _diagnose(text: str, catalog: Catalog) -> Diagnosis:
    return diagnose(read_report("", text), catalog, Options(language="both"))


def _why_missed(catalog: Catalog, name: str, text: str) -> str | None:
    """Why an example does not get this rule first; None if it does."""
    diagnosis = _diagnose(text, catalog)
    signature = diagnosis.report.signature
    reading = f"its root error reads `{signature.text[:200]}`" if signature else "it shows no error"
    if not diagnosis.findings:
        return f"gets no finding; {reading}"
    first = diagnosis.findings[0]
    if name in (first.rule, first.family):
        return None
    if catalog.gives_way(catalog.family_of(name) or name) and not catalog.is_built_in(first.family):
        return None
    if name not in catalog.causes[first.family]:
        return f"is captured by `{first.family}` ({catalog.paths[first.family]})"
    if first.rule == first.family:
        return f"gets only the family: no condition holds, or no step suits it; {reading}"
    return f"is captured by `{first.rule}` ({catalog.paths[first.rule]})"


def _why_matched(catalog: Catalog, name: str, text: str) -> str | None:
    """Why a near miss gets this rule; None if it does not."""
    for finding in _diagnose(text, catalog).findings:
        if name in (finding.rule, finding.family):
            return f"matches, because {'; '.join(finding.reasons)}"
    return None
