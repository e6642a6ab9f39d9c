"""What the bot concludes about a report."""

from typing import Any, Literal

from pydantic import Field

from bot.base import Frozen
from bot.diagnosis.escaping import mask
from bot.diagnosis.related import RelatedThread
from bot.report.model import Language, Report, Signature

DEFAULT_LABEL_PREFIX = "triage/"
NEEDS_HUMAN = "needs-human"
NEEDS_INFO = "needs-info"
SEEN_BEFORE = "seen-before"
# The labels that are not named after a family, each with its colour and description.
FIXED_LABELS = {
    "known-bug": ("d93f0b", "A known fault in Paddle or one of its suites"),
    "multi-card": ("d4c5f9", "The failing run used several cards"),
    NEEDS_HUMAN: ("b60205", "The automatic answer did not help; waiting for a maintainer"),
    NEEDS_INFO: ("fbca04", "Waiting for the error as text"),
    SEEN_BEFORE: ("bfdadc", "An earlier thread has the same problem"),
}
_RELATED_IN_JSON = 3


class Label(Frozen):
    """A label, with the look that it gets if we have to create it."""

    name: str
    color: str
    description: str


class FooterLink(Frozen):
    """A repository's own link, such as to its FAQ, at the foot of each reply."""

    text: str = Field(pattern=r"^[^\[\]<>`@\\\p{Cc}]{1,60}$")
    url: str = Field(pattern=r"^https?://[^\s<>()\\]+$", max_length=500)


class Options(Frozen):
    """What a repository or a command may change about a diagnosis."""

    language: Language | None = None
    label_prefix: str = DEFAULT_LABEL_PREFIX
    # The repository's own names for labels, by a family's id or a fixed label's.
    label_names: dict[str, str] = Field(default_factory=dict)
    # Ids of causes or whole families.
    disabled_rules: frozenset[str] = frozenset()
    # A command is always answered, if only with "no known error".
    commanded: bool = False
    # OWNER/NAME. A link to a thread elsewhere names its repository.
    repository: str = ""
    footer_link: FooterLink | None = None

    def label_name(self, label_id: str) -> str:
        return self.label_names.get(label_id, self.label_prefix + label_id)

    def fixed_label(self, label_id: str) -> Label:
        color, description = FIXED_LABELS[label_id]
        return Label(name=self.label_name(label_id), color=color, description=description)


class Finding(Frozen):
    """A rule that matched. Where only the family is known, `rule` is the family's id."""

    rule: str
    family: str
    # The conditions that held, in words.
    reasons: tuple[str, ...] = ()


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
    # The earlier threads that look like the report, best first; and those of them that the reply links to.
    related: tuple[RelatedThread, ...] = ()
    links: tuple[RelatedThread, ...] = ()

    def public(self) -> dict[str, Any]:
        """The JSON that programs read. Keys may be added, never renamed or removed."""
        report, deduced = self.report, self.report.deduced_paddle_version
        return {
            "language": self.language,
            "kind": report.kind,
            "report": report.category,
            "environment": report.environment.model_dump(),
            "packages": report.packages,
            "deduced_paddle_version": deduced and deduced.model_dump(mode="json"),
            "signature": report.signature and _public_signature(report.signature),
            "findings": [{"rule": finding.rule, "family": finding.family} for finding in self.findings],
            "related": [thread.public() for thread in self.related[:_RELATED_IN_JSON]],
            "missing": list(self.missing),
            "labels": [label.name for label in self.labels],
            "reply": self.reply,
            "truncated": report.truncated,
        }


def _public_signature(signature: Signature) -> dict[str, Any]:
    """The root error as JSON, with secrets masked in all that is a reporter's text."""
    public = signature.model_dump(mode="json", exclude={"text", "origin"})
    frames = [{key: value and mask(value) for key, value in frame.items()} for frame in public["frames"]]
    return public | {"message": mask(signature.message), "frames": frames}
