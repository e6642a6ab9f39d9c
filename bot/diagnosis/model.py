"""What the bot concludes about a report."""

from typing import Any, Literal

from bot.base import Frozen
from bot.diagnosis.inert import mask
from bot.report.model import Language, Report

DEFAULT_LABEL_PREFIX = "triage/"
# The labels that are not named after a family, each with its colour and description.
FIXED_LABELS = {
    "known-bug": ("d93f0b", "A known fault in Paddle or one of its suites"),
    "multi-card": ("d4c5f9", "The failing run used several cards"),
    "needs-info": ("fbca04", "Waiting for the error as text"),
}


class Options(Frozen):
    """What a repository or a command may change about a diagnosis."""

    language: Language | None = None
    label_prefix: str = DEFAULT_LABEL_PREFIX
    # Ids of causes or whole families.
    disabled_rules: frozenset[str] = frozenset()
    # A command is always answered, if only with "no known error".
    commanded: bool = False


class Finding(Frozen):
    """A rule that matched. Where only the family is known, `rule` is the family's id."""

    rule: str
    family: str
    # The conditions that held, in words.
    reasons: tuple[str, ...] = ()


class Label(Frozen):
    """A label, with the look that it gets if we have to create it."""

    name: str
    color: str
    description: str


class Diagnosis(Frozen):
    """Findings, reply and labels for one report."""

    report: Report
    language: Language
    # `answer`: a known error. `ask`: a failure with no error text. `unknown`: neither.
    outcome: Literal["answer", "ask", "unknown"]
    findings: tuple[Finding, ...]
    missing: tuple[str, ...]
    labels: tuple[Label, ...]
    reply: str | None

    def public(self) -> dict[str, Any]:
        """The JSON that programs read. Keys may be added, never renamed or removed."""
        report, deduced = self.report, self.report.deduced_paddle_version
        signature = report.signature and report.signature.model_copy(update={"message": mask(report.signature.message)})
        return {
            "language": self.language,
            "kind": report.kind,
            "environment": report.environment.model_dump(),
            "deduced_paddle_version": deduced and deduced.model_dump(mode="json"),
            "signature": signature and signature.model_dump(mode="json", exclude={"text", "origin"}),
            "findings": [{"rule": finding.rule, "family": finding.family} for finding in self.findings],
            "missing": list(self.missing),
            "labels": [label.name for label in self.labels],
            "reply": self.reply,
            "truncated": report.truncated,
        }
