"""Run the examples that rules carry."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass, field

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options
from bot.report.reader import read_report
from bot.rules.catalog import Catalog
from bot.rules.model import Rule
from bot.rules.problems import RuleProblem
from bot.rules.templating import TemplateWarning


@dataclass
class ExampleResults:
    """The examples that get another result than their rule says."""

    problems: list[RuleProblem] = field(default_factory=list)
    # Ours that a team's rule answers. That is no fault, but a pattern may be wider than the team meant.
    captured: list[RuleProblem] = field(default_factory=list)


def check_examples(catalog: Catalog, rule_ids: Collection[str] | None = None) -> ExampleResults:
    """Run the examples of these rules, or of all. Each reply is rendered in both languages."""
    results = ExampleResults()
    for name, rule, _ in catalog.rules():
        is_wanted = rule_ids is None or name in rule_ids
        if is_wanted and not catalog.is_stranded(name):
            _check_rule(catalog, name, rule, results)
    return results


def _check_rule(catalog: Catalog, name: str, rule: Rule, results: ExampleResults) -> None:
    path = catalog.extensions.get(name, catalog.paths[name])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TemplateWarning)
        for index, text in enumerate(rule.examples.match):
            diagnosis = _diagnose(text, catalog)
            if reason := _why_missed(catalog, name, diagnosis):
                found = results.captured if _is_won_by_a_team(catalog, name, diagnosis) else results.problems
                found.append(RuleProblem(path, f"examples.match[{index}]", reason))
        for index, text in enumerate(rule.examples.no_match):
            if reason := _why_matched(name, _diagnose(text, catalog)):
                results.problems.append(RuleProblem(path, f"examples.no_match[{index}]", reason))
    failures = {str(warning.message) for warning in caught if warning.category is TemplateWarning}
    results.problems += (RuleProblem(path, "examples", failure) for failure in sorted(failures))


def _is_won_by_a_team(catalog: Catalog, name: str, diagnosis: Diagnosis) -> bool:
    """Whether the example is of a rule of ours, and a team's family or cause has answered it."""
    if not catalog.is_built_in(name) or not diagnosis.findings:
        return False
    first = diagnosis.findings[0]
    return not catalog.is_built_in(first.family) or not catalog.is_built_in(first.rule)


def _diagnose(text: str, catalog: Catalog) -> Diagnosis:
    return diagnose(read_report("", text), catalog, Options(language="both"))


def _why_missed(catalog: Catalog, name: str, diagnosis: Diagnosis) -> str | None:
    """Why an example does not get this rule first; None if it does."""
    signature = diagnosis.report.signature
    reading = f"its root error reads `{signature.text[:200]}`" if signature else "it shows no error"
    if not diagnosis.findings:
        return f"gets no finding; {reading}"
    first = diagnosis.findings[0]
    if name in (first.rule, first.family):
        return None
    if name not in catalog.causes[first.family]:
        return f"is captured by `{first.family}` ({catalog.paths[first.family]})"
    if first.rule == first.family:
        return f"gets only the family: no condition holds, or no step suits it; {reading}"
    return f"is captured by `{first.rule}` ({catalog.paths[first.rule]})"


def _why_matched(name: str, diagnosis: Diagnosis) -> str | None:
    """Why a near miss gets this rule; None if it does not."""
    for finding in diagnosis.findings:
        if name in (finding.rule, finding.family):
            return f"matches, because {'; '.join(finding.reasons)}"
    return None
