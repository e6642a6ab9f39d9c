"""Decides whether a case proves its cause."""

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from bot.rules.catalog import Catalog
from tools.lab.case import Case
from tools.lab.environments import LabError


def first_rule(output: str, catalog: Catalog) -> str | None:
    """The rule that the bot gives first to someone who pastes this output and nothing else."""
    findings = diagnose(read_report("", output), catalog).findings
    return findings[0].rule if findings else None


def prove(case: Case, catalog: Catalog) -> str:
    """The failing run's output, if the bot knows its cause and the fix works. Otherwise raises LabError."""
    failing = case.run(fixed=False)
    if failing.status == 0:
        raise LabError(f"the script passed without the fix\n{failing.output}")
    rule = first_rule(failing.output, catalog)
    if rule != case.cause:
        raise LabError(f"the bot gave {rule or 'no rule'} for\n{failing.output}")
    fixed = case.run(fixed=True)
    if fixed.status != 0:
        raise LabError(f"the script failed with the fix (status {fixed.status})\n{fixed.output}")
    return failing.output
