"""What the bot concludes about a report."""

from typing import Any, Literal

from pydantic import Field

from bot.base import Frozen
from bot.diagnosis.escaping import mask
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section
from bot.report.model import Language, Report, Signature

DEFAULT_LABEL_PREFIX = "triage/"
HELD_BACK = "held-back"
IN_DOCS = "in-docs"
NEEDS_HUMAN = "needs-human"
NEEDS_INFO = "needs-info"
POSSIBLE_BUG = "possible-bug"
SEEN_BEFORE = "seen-before"
# The labels that are not named after a family, each with its color and description.
FIXED_LABELS = {
    HELD_BACK: ("ededed", "There is advice that was not posted unasked; /diagnose shows it"),
    IN_DOCS: ("bfdadc", "A section of the docs may answer this"),
    "known-bug": ("d93f0b", "A known fault in Paddle or one of its suites"),
    "multi-card": ("d4c5f9", "The failing run used several cards"),
    NEEDS_HUMAN: ("b60205", "The automatic answer did not help; waiting for a maintainer"),
    NEEDS_INFO: ("fbca04", "Waiting for the error as text"),
    POSSIBLE_BUG: ("e99695", "The fault looks like this repository's own"),
    SEEN_BEFORE: ("bfdadc", "An earlier thread has the same problem"),
}
_RELATED_IN_JSON = 3

# Why something that was found is not posted unasked. The replay's words say what each means.
Reason = Literal[
    "switched-off",
    "dropped-in-review",
    # Of advice.
    "muted",
    "possible-bug",
    "checks-unproven",
    "no-step",
    "side-error",
    # Of an ask.
    "not-blocked",
    # Of a link.
    "unsure",
    "offers-a-download",
    "no-answer",
    "enough-links",
    # Of all that is found on an issue.
    "skipped-author",
    "skipped-label",
    "commands-only",
    "labels-only",
    "over-3-days-old",
    "opened-by-a-maintainer",
    "another-person-has-replied",
]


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
    # The reply is to be posted, so it leaves out advice that is held back. A person at a terminal sees that too.
    withholds_advice: bool = False
    # What may be posted unasked. General checks are posted where they are known to help, unless `all` are wanted.
    causes: bool = True
    general_checks: bool | Literal["all"] = True
    asks: bool = True
    links: bool = True
    # Why nothing is posted on this issue. The live bot knows before it diagnoses; a preview shows what was found.
    keeps_out: Reason | None = None
    # The rules that maintainers have called wrong too often.
    muted_rules: frozenset[str] = frozenset()
    # The rule's id, or `ask`, of the comment that is being revised. What was posted is not held back afterwards.
    already_said: str = ""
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


class Review(Frozen):
    """What a model chose among the candidates, with none of its words. A thread that it does not name is not linked."""

    # The rule's id, or `ask`, that it judged. Of other advice it says nothing.
    subject: str = ""
    keeps_subject: bool = False
    # By `RelatedThread.key`.
    threads: tuple[tuple[str, int], ...] = ()
    sections: tuple[Section, ...] = ()


class HeldBack(Frozen):
    """Something that was found and is not posted unasked."""

    what: Literal["advice", "ask", "link"]
    reason: Reason
    # Of a link's thread.
    number: int | None = None


class Diagnosis(Frozen):
    """What was found for one report, and what the reply says of it."""

    report: Report
    language: Language
    # What the reply says, links apart. `answer`: advice. `ask`: the request for the error. `unknown`: neither.
    outcome: Literal["answer", "ask", "unknown"]
    # The rules that matched, whether or not the reply gives their advice.
    findings: tuple[Finding, ...]
    # What the reply asks for.
    missing: tuple[str, ...]
    labels: tuple[Label, ...]
    reply: str | None
    # The earlier threads that look like the report, best first; and those of them that the reply links to.
    related: tuple[RelatedThread, ...] = ()
    links: tuple[RelatedThread, ...] = ()
    # The sections that it links to.
    docs: tuple[Section, ...] = ()
    held_back: tuple[HeldBack, ...] = ()

    @property
    def answer(self) -> Finding | None:
        """The finding whose advice the reply gives."""
        return self.findings[0] if self.outcome == "answer" else None

    @property
    def posted(self) -> bool:
        """Whether there is a reply, and it gives no advice that would be held back."""
        return self.reply is not None and not (self.answer and self.reason_against("advice"))

    @property
    def dropped(self) -> str:
        """The rule's id, or `ask`, that would have been posted but for a review."""
        if self.reason_against("advice") == "dropped-in-review":
            return self.findings[0].rule
        return "ask" if self.reason_against("ask") == "dropped-in-review" else ""

    def reason_against(self, what: Literal["advice", "ask"]) -> Reason | None:
        return next((held.reason for held in self.held_back if held.what == what), None)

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
            "docs": [section.public() for section in self.docs],
            "missing": list(self.missing),
            "labels": [label.name for label in self.labels],
            "reply": self.reply,
            "posted": self.posted,
            "held_back": [held.model_dump(exclude_none=True) for held in self.held_back],
            "truncated": report.truncated,
        }


def _public_signature(signature: Signature) -> dict[str, Any]:
    """The root error as JSON, with secrets masked in all that is a reporter's text."""
    public = signature.model_dump(mode="json", exclude={"text", "origin"})
    frames = [{key: value and mask(value) for key, value in frame.items()} for frame in public["frames"]]
    return public | {"message": mask(signature.message), "frames": frames}
