"""Run the examples that rules carry."""

import warnings
from collections.abc import Collection, Iterator

from bot.diagnosis.catalog import Catalog
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Finding, Options
from bot.diagnosis.problems import RuleProblem
from bot.diagnosis.rules import Rule
from bot.diagnosis.templating import TemplateWarning
from bot.report.reader import read_report


def check_examples(catalog: Catalog, rule_ids: Collection[str] | None = None) -> list[RuleProblem]:
    """The examples that get another result than their rule says. Each reply is rendered in both languages."""
    faults: list[RuleProblem] = []
    for family_id, family in catalog.families.items():
        rules: dict[str, Rule] = {family_id: family, **catalog.causes[family_id]}
        for name, rule in rules.items():
            if rule_ids is None or name in rule_ids:
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always", TemplateWarning)
                    faults += _check(catalog, name, rule)
                problems = {str(each.message) for each in caught if each.category is TemplateWarning}
                faults += (RuleProblem(catalog.paths[name], "examples", problem) for problem in sorted(problems))
    return faults


def _findings(text: str, catalog: Catalog) -> tuple[tuple[Finding, ...], str]:
    diagnosis = diagnose(read_report("", text), catalog, Options(language="both"))
    signature = diagnosis.report.signature
    return diagnosis.findings, f"its root error reads `{signature.text[:200]}`" if signature else "it shows no error"


def _check(catalog: Catalog, name: str, rule: Rule) -> Iterator[RuleProblem]:
    path = catalog.paths[name]
    for index, text in enumerate(rule.examples.match):
        findings, reading = _findings(text, catalog)
        if findings and name in (findings[0].rule, findings[0].family):
            continue
        if not findings:
            problem = f"gets no finding; {reading}"
        elif findings[0].rule == findings[0].family and name in catalog.causes[findings[0].family]:
            problem = f"gets only the family: no condition holds, or no step suits it; {reading}"
        else:
            captor = findings[0].rule if name in catalog.causes[findings[0].family] else findings[0].family
            problem = f"is captured by `{captor}` ({catalog.paths[captor]})"
        yield RuleProblem(path, f"examples.match[{index}]", problem)
    for index, text in enumerate(rule.examples.no_match):
        for finding in _findings(text, catalog)[0]:
            if name in (finding.rule, finding.family):
                yield RuleProblem(path, f"examples.no_match[{index}]", f"matches, because {'; '.join(finding.reasons)}")
                break
